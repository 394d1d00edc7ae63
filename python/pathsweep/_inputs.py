"""Making any grid one that the solver can read. Plain arrays never come this way."""

from typing import Any, cast

import numpy as np

from . import _native
from ._arrays import check_real, is_viewable, split_mask, view
from ._blocks import Blocks, find_map
from ._errors import InputError
from ._lists import from_lists
from ._types import Array


def adapt(
    grid: Any, walls: Any, rules: _native.Rules, is_float: bool, memory: int
) -> tuple[Array, Array | None] | Blocks:
    """The cells and the walls of `grid` as views, or failing that, as a source of blocks."""
    if not is_list(grid):
        grid = _check_shape(view(grid), type(grid))
    if is_list(grid) or (isinstance(grid, np.ndarray) and grid.dtype.kind in "OU"):
        grid = from_lists(grid, rules, is_float)
    if walls is not None:
        walls = check_walls(walls, tuple(grid.shape))
    if not isinstance(grid, np.ndarray):
        return Blocks(grid, walls, rules._blocked, is_column_major=False)

    check_real(grid.dtype, "the grid")
    cells, mask = split_mask(grid)
    if mask is None:
        # Each slice of a masked memmap that has no mask would make a whole one.
        grid = cells
    # The whole file counts, since each item of a batch would leave its own pages resident.
    if (file := find_map(grid)) is not None and len(file) > memory:
        is_column_major = cells.shape[1] > 1 and abs(cells.strides[0]) < abs(cells.strides[1])
        return Blocks(grid, walls, rules._blocked, is_column_major=is_column_major)
    if is_viewable(cells):
        if walls is None:
            return cells, mask
        if mask is None and isinstance(walls, np.ndarray):
            return cells, np.asarray(walls)
    # An array in memory can be read either way, so it is read the way that the rules sweep.
    is_column_major = rules._transposed and (walls is None or hasattr(walls, "T"))
    return Blocks(grid, walls, rules._blocked, is_column_major=is_column_major)


def is_list(source: Any) -> bool:
    """Whether `source` is a list, or the 1-D array of objects that NumPy keeps uneven rows in."""
    if isinstance(source, np.ndarray):
        return source.ndim == 1 and source.dtype.kind == "O"
    return isinstance(source, list | tuple)


def check_walls(walls: Any, shape: tuple[int, ...]) -> Any:
    """The mask that `blocked` stands for, which must have this shape."""
    walls = view(walls)
    if isinstance(walls, np.ma.MaskedArray):
        ma = cast(Any, np.ma)
        walls = ma.filled(walls, True) if walls.dtype == bool else ma.getmaskarray(walls)
    if "bool" not in str(getattr(walls, "dtype", "bool")):
        raise InputError(
            f"`blocked` holds {walls.dtype}; give one value, or a boolean mask such as `grid < 0`"
        )
    if tuple(walls.shape) != shape:
        raise InputError(
            f"`blocked` has shape {tuple(walls.shape)}, but the grid has {shape}; make them agree"
        )
    return walls


def _check_shape(grid: Any, kind: type) -> Any:
    shape = tuple(grid.shape)
    if not shape:
        raise InputError(f"the grid is a {kind.__name__}; give a 2-D array, or a list of rows")
    if len(shape) != 2:
        remedy = {
            1: "for one row, give `grid[None]`; to compare two series, use `pairwise`",
            3: "for a stack of grids, call `solve_batch`",
        }.get(len(shape), "reshape it")
        raise InputError(f"the grid must be 2-D, but its shape is {shape}; {remedy}")
    if hasattr(grid, "toarray") or getattr(grid, "is_sparse", False):
        raise InputError("the grid is sparse; make it dense, and mask any cells that are walls")
    if not all(isinstance(size, int | np.integer) and size >= 0 for size in shape):
        raise InputError(f"the grid's shape, {shape}, is not known; work out its sizes first")
    return grid
