"""The examples in the README, the guides and the docstrings.

With PATHSWEEP_PICTURES set to a folder, the pages run there, and so draw their pictures again.
"""

import os
import shutil

import numpy as np
import pytest
from matplotlib import pyplot
from pages import PAGES, ROOT, python_blocks, run_session

import pathsweep as ps
import pathsweep.dask
import pathsweep.sklearn

FUNCTIONS = [getattr(ps, name) for name in ps.__all__ if name.islower()]
FUNCTIONS += [
    ps.Best,
    ps.Best.plot,
    ps.Best.warp,
    ps.Rules,
    pathsweep.dask.solve_batch,
    pathsweep.dask.solve_pairs,
    pathsweep.sklearn.KMeans,
    pathsweep.sklearn.KNeighborsClassifier,
]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


@pytest.mark.parametrize("thing", [ps, *FUNCTIONS])
def test_docstrings(thing):
    run_session(thing.__doc__, thing.__name__, {"np": np, "ps": ps})


@pytest.mark.parametrize("page", sorted(PAGES))
def test_pages(page, tmp_path, monkeypatch):
    """A page's blocks share their names. One with prompts must also print what it shows."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(os.environ.get("PATHSWEEP_PICTURES", tmp_path))
    names = {}
    for block in python_blocks(page):
        if "import torch" in block:
            continue  # test_torch.py runs it.
        if block.startswith(">>>"):
            run_session(block, page, names)
        else:
            exec(compile(block, page, "exec"), names)
    assert "ps" in names
