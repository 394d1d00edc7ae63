"""The same answers as the libraries that people come from."""

import dtw
import librosa
import numpy as np
import pytest
import tslearn.metrics
from skimage.graph import route_through_array

import pathsweep as ps

pytestmark = pytest.mark.parametrize("shape", [(1, 6), (40, 40), (33, 70), (70, 33)])


@pytest.mark.parametrize("has_ties", [False, True])
def test_librosa(shape, has_ties, rng):
    cost = rng.integers(0, 3, shape) * 1.0 if has_ties else rng.random(shape)
    totals, path = librosa.sequence.dtw(C=cost)
    best = ps.solve(cost, "dtw")
    assert best.score == totals[-1, -1]
    assert np.array_equal(best.path, path[::-1])
    assert np.array_equal(ps.table(cost, "dtw"), totals)


def test_librosa_subsequence(shape, rng):
    cost = rng.random(sorted(shape))
    totals, path = librosa.sequence.dtw(C=cost, subseq=True)
    best = ps.solve(cost, "dtw", start="top", end="bottom")
    assert best.score == totals[-1].min()
    assert np.array_equal(best.path, path[::-1])


@pytest.mark.parametrize("radius", [0, 1, 5])
def test_tslearn(shape, radius, rng):
    x, y = (rng.normal(size=(length, 2)) for length in shape)
    band = {"global_constraint": "sakoe_chiba", "sakoe_chiba_radius": radius}
    path, distance = tslearn.metrics.dtw_path(x, y, **band)
    best = ps.solve(ps.pairwise(x, y, "sqeuclidean"), "dtw", band=radius)
    assert best.score**0.5 == pytest.approx(distance, rel=1e-12)
    assert np.array_equal(best.path, path)

    mask = tslearn.metrics.sakoe_chiba_mask(*shape, radius=radius)
    is_open = mask if mask.dtype == bool else np.isfinite(mask)
    assert np.array_equal(np.isfinite(ps.table(np.ones(shape), "dtw", band=radius)), is_open)


def test_dtw_python(shape, rng):
    cost = rng.random(shape)
    theirs = dtw.dtw(cost, step_pattern="symmetric2")
    best = ps.solve(cost, "dtw", weights=[2, 1, 1])
    assert best.score == theirs.distance
    assert np.array_equal(best.path.T, [theirs.index1, theirs.index2])


def test_scikit_image(shape, rng):
    cost = rng.random(shape) ** 4
    path, total = route_through_array(
        cost, (0, 0), (-1, -1), fully_connected=False, geometric=False
    )
    best = ps.solve(cost, "maze")
    assert best.score == pytest.approx(total, rel=1e-12)
    assert np.array_equal(best.path, path)
