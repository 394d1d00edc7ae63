"""Writes the files here with the programs that people use. Each holds the same 20 x 24 grid.

Needs numpy, pillow, tifffile, imagecodecs, pandas and xlsxwriter.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import tifffile
from PIL import Image

HERE = Path(__file__).parent
ROWS, COLS = np.mgrid[:20, :24]
GRID = (7 * ROWS + 3 * COLS).astype(np.uint8)

np.savez_compressed(HERE / "numpy.npz", cost=np.asfortranarray(GRID, ">f2"), steps=[1, 2])
pd.DataFrame(GRID).to_excel(HERE / "pandas.xlsx", engine="xlsxwriter")

Image.fromarray(GRID).save(HERE / "packbits.tif", compression="packbits")
Image.fromarray(GRID).save(HERE / "jpeg.tif", compression="jpeg", quality=100)
Image.fromarray(GRID % 5 < 2).save(HERE / "fax.tif", compression="group4")

for name, cells, options in [
    ("lzw", GRID.astype("i2"), {"compression": "lzw", "rowsperstrip": 7, "byteorder": ">"}),
    ("float", GRID.astype("f4"), {"compression": "zlib", "tile": (16, 16), "bigtiff": True}),
    ("half", GRID.astype("f2"), {"compression": "zstd", "byteorder": ">"}),
    ("planar", np.stack([GRID] * 3), {"compression": "zlib", "planarconfig": "separate"}),
]:
    model = "rgb" if cells.ndim == 3 else "minisblack"
    tifffile.imwrite(HERE / f"{name}.tif", cells, predictor=True, photometric=model, **options)
