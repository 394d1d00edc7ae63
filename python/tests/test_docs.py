"""The examples in the README, the guide and the docstrings.

With PATHSWEEP_PICTURES set to a folder, the pages run there, and so draw their pictures again.
"""

import doctest
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot

import pathsweep as ps
import pathsweep.dask

ROOT = Path(__file__).parents[2]
FUNCTIONS = [getattr(ps, name) for name in ps.__all__ if not name.endswith(("Error", "Pairwise"))]


def run_session(text, name, names):
    session = doctest.DocTestParser().get_doctest(text, names, name, None, None)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session, clear_globs=False)
    assert outcome.attempted
    assert not outcome.failed
    names.update(session.globs)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


@pytest.mark.parametrize("thing", [ps, *FUNCTIONS, ps.Best.plot, pathsweep.dask.solve_batch])
def test_docstrings(thing):
    run_session(thing.__doc__, thing.__name__, {"np": np, "ps": ps})


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_pages(page, tmp_path, monkeypatch):
    """A page's blocks share their names. One with prompts must also print what it shows."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(os.environ.get("PATHSWEEP_PICTURES", tmp_path))
    names = {}
    for block in re.findall(r"^```python\n(.*?)^```", read(page), re.MULTILINE | re.DOTALL):
        if block.startswith(">>>"):
            run_session(block, page, names)
        else:
            exec(compile(block, page, "exec"), names)
    assert "ps" in names


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def test_the_coming_from_table(rng):
    """Runs each row's call, and its peer's where that is installed for the tests."""
    import dtw
    import librosa
    import skimage.graph
    import tslearn.metrics

    value = rng.random((2, 4, 9))
    names = {"np": np, "ps": ps, "C": rng.random((12, 17)), "r": 2, "a": (0, 3), "b": (9, 1)}
    names |= {"x": rng.random((12, 2)), "y": rng.random((17, 2))}
    names |= {"value": value, "mask": np.ones_like(value), "Tf": rng.random((40, 9)) * 1j}
    peers = {
        "librosa": {"dtw": librosa.sequence.dtw},
        "tslearn": vars(tslearn.metrics),
        "dtw-python": vars(dtw),
        "scikit-image": {"route_through_array": skimage.graph.route_through_array},
        "Whisper": {"dtw": plain_dtw},
    }
    rows = re.findall(r"^\| ([\w-]+) \| `(.+)` \| `(.+)` \|$", read("docs/python.md"), re.MULTILINE)
    assert {row[0] for row in rows} == {*peers, "monotonic-alignment-search", "ssqueezepy"}
    for library, theirs, ours in rows:
        found = eval(ours, names)
        if library in peers:
            expected = eval(theirs, peers[library] | names)
            np.testing.assert_allclose(found, expected, rtol=1e-12, err_msg=ours)
        else:
            assert found.shape in (value.shape, (9, 2))


def plain_dtw(cost):
    """The textbook recurrence in float32, giving the path's rows and its columns."""
    totals = np.full(np.add(cost.shape, 1), np.inf, np.float32)
    totals[0, 0] = 0

    def best_before(row, col):
        return min([(row - 1, col - 1), (row - 1, col), (row, col - 1)], key=totals.__getitem__)

    for (row, col), cell in np.ndenumerate(cost):
        totals[row + 1, col + 1] = totals[best_before(row + 1, col + 1)] + cell
    path = [cost.shape]
    while path[0] != (1, 1):
        path.insert(0, best_before(*path[0]))
    return np.transpose(path) - 1
