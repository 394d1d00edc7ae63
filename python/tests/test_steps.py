"""What a step costs, and where a path starts and ends, as keywords."""

import itertools
import pickle

import dtw
import librosa
import numpy as np
import pytest
from skimage.graph import MCP, MCP_Geometric
from support import DLPackOnly, Store

import pathsweep as ps

NAMED = {
    name: pattern
    for name, pattern in vars(dtw.stepPattern).items()
    if isinstance(pattern, dtw.StepPattern) and not name.startswith("_")
}
RABINER_JUANG = {
    f"{kind}{slope}{'s' * smoothed}": dtw.rabinerJuangStepPattern(kind, slope, smoothed)
    for kind, slope, smoothed in itertools.product(range(1, 8), "abcd", [False, True])
}
PATTERNS = NAMED | RABINER_JUANG | {"mvm": dtw.mvmStepPattern(3)}


def as_rules(pattern):
    """Each row of a pattern is a move's number, how far back a cell lies, and its weight."""
    moves, weights = [], []
    for number in np.unique(pattern.mx[:, 0]):
        cells = pattern.mx[pattern.mx[:, 0] == number]
        moves.append([tuple(step) for step in -np.diff(cells[:, 1:3], axis=0).astype(int)])
        weights.append(tuple(cells[1:, 3]))
    return ps.Rules("dtw", moves=moves, weights=weights)


@pytest.mark.parametrize("name", PATTERNS)
def test_every_step_pattern_of_dtw_python(name, rng):
    rules = as_rules(PATTERNS[name])
    for shape in [(23, 23), (30, 41), (41, 30)]:
        cost = rng.random(shape)
        try:
            theirs = dtw.dtw(cost, step_pattern=PATTERNS[name])
        except ValueError:
            with pytest.raises(ps.NoPathError):
                ps.solve(cost, rules)
            continue
        best = ps.solve(cost, rules)
        assert best.score == pytest.approx(theirs.distance, rel=1e-12)
        # A step with no weight lets two paths tie, so their path need only be as good.
        assert ps.verify(cost, best, rules).is_best
        if (PATTERNS[name].mx[:, 3] != 0).all():
            assert np.array_equal(best.path.T, [theirs.index1, theirs.index2])


def test_a_chain_can_be_spelt_in_three_ways(rng):
    cost = rng.random((20, 25))
    expected = ps.solve(cost, as_rules(dtw.symmetricP1))
    for rules in [
        {"moves": "1:1+0:1,1:1,1:1+1:0", "weights": "2+1,2,2+1"},
        {"moves": ["1:1+0:1", "down-right", "down-right+down"], "weights": [(2, 1), 2, "2+1"]},
        {"moves": [[(1, 1), "right"], (1, 1), np.array([(1, 1), (1, 0)])]},
    ]:
        assert ps.solve(cost, "dtw", **{"weights": [(2, 1), 2, (2, 1)]} | rules) == expected


@pytest.mark.parametrize("spacing", [1, (30, 10)])
def test_terrain_is_scikit_images(spacing, rng):
    cost = rng.random((37, 45)) ** 3
    cost[rng.random(cost.shape) < 0.1] = np.inf
    start, end = (3, 40), (33, 2)
    cost[start] = cost[end] = 1
    theirs = MCP_Geometric(cost, sampling=np.broadcast_to(spacing, 2).tolist())
    totals, _ = theirs.find_costs([start])
    rules = ps.Rules("terrain", spacing=spacing, start=start, end=end)
    np.testing.assert_allclose(ps.table(cost, rules), totals, rtol=1e-12)
    assert np.array_equal(ps.solve(cost, rules).path, theirs.traceback(end))


def test_several_starts_as_a_list_or_a_mask(rng):
    cost, mask = rng.random((20, 30)), rng.random((20, 30)) < 0.02
    cells = np.argwhere(mask)
    totals, _ = MCP(cost, fully_connected=False).find_costs(cells)
    for start in (cells, cells.tolist(), mask, mask.tolist(), DLPackOnly(mask)):
        np.testing.assert_allclose(ps.table(cost, "maze", start=start), totals, rtol=1e-12)
    back = ps.solve(cost, "maze", start="top-left", end=mask)
    assert back.score == pytest.approx(totals[0, 0], rel=1e-12)


@pytest.mark.parametrize(
    ("start", "score"),
    [((0, 1), 5), ([(0, 1), (1, 0)], 2), (["top-right", (0, 1)], 4), ("any", 1), ("1,0", 2)],
)
def test_places(start, score):
    assert (
        ps.solve(
            [[9, 4, 3], [1, 7, 7], [9, 1, 9]], moves="down,1:1,2:0,2:-1", start=start, end="bottom"
        ).score
        == score
    )


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        (
            {"start": np.ones((3, 2), bool)},
            r"`start` has shape \(3, 2\), but the grid has \(2, 3\)",
        ),
        ({"end": np.zeros((2, 3), bool)}, "`end`"),
        ({"start": []}, "`start`"),
        ({"start": "@1,2"}, "map"),
        ({"spacing": "map"}, "map"),
        ({"spacing": (1, 2, 3)}, "`spacing`"),
        ({"penalties": [0, np.ones(2), 0]}, "`penalties`"),
        ({"penalties": [0, np.ones((1, 2, 3)), 0]}, r"`penalties\[1\]` has shape"),
        ({"penalties": [0, np.full(3, np.nan), 0]}, "NaN"),
        ({"transitions": np.ones((2, 2))}, "`transitions`"),
        ({"transitions": np.ones(3)}, "`transitions`"),
        ({"transitions": np.ones((3, 3)), "reach": 1}, "`reach`"),
        ({"moves": [[]]}, "`moves`"),
        ({"penalties": "toll.npy"}, "load it first"),
        ({"step": "middle"}, "mean"),
    ],
)
def test_bad_rules(keywords, words):
    with pytest.raises(ps.InputError, match=words):
        ps.solve(np.ones((2, 3)), **keywords)


def plain_seam(grid, penalties):
    """The least score into each cell of the last row, when each move pays a grid of its own."""
    paid = np.stack([np.broadcast_to(it, grid.shape) for it in penalties], axis=1)
    scores = grid[0]
    for cells, charges in zip(grid[1:], paid[1:], strict=True):
        above = np.pad(scores, 1, constant_values=np.inf)
        scores = (np.stack([above[:-2], above[1:-1], above[2:]]) + (cells + charges)).min(axis=0)
    return scores


@pytest.mark.parametrize(
    "form",
    [np.asarray, np.asfortranarray, np.ndarray.tolist, DLPackOnly, Store, np.float16, np.int8],
)
@pytest.mark.parametrize("shape", [(30, 21), (21,), (1, 21), (30, 1)])
def test_penalty_grids_broadcast(shape, form, rng):
    grid, (left, right) = rng.random((30, 21)), rng.integers(0, 3, (2, *shape)) * 1.0
    best = ps.solve(grid, penalties=[form(left), 0.5, form(right)])
    assert best.score == plain_seam(grid, [left, 0.5, right]).min()


def test_a_stack_of_penalty_grids_and_a_move_that_is_forbidden(rng):
    grid, *_ = arrays = rng.random((4, 12, 9))
    arrays[1:][rng.random((3, 12, 9)) < 0.3] = np.inf
    expected = ps.solve(grid, penalties=arrays[1:])
    assert expected.score == plain_seam(grid, arrays[1:]).min()
    assert ps.solve(grid, penalties=np.ma.masked_invalid(arrays[1:])) == expected
    assert np.array_equal(ps.solve(-grid, goal="max", penalties=arrays[1:]).path, expected.path)


def test_one_number_serves_every_move(rng):
    grid = rng.integers(0, 9, (6, 6))
    each = ps.solve(grid, "dtw", weights=[2, 2, 2], penalties=[3, 3, 3])
    assert ps.solve(grid, "dtw", weights=2, penalties=3) == each


def test_a_grid_of_characters():
    rows = ["S.#", "#9.", "#.."]
    for grid in (rows, "\n".join(rows), list(map(list, rows)), np.array(rows)):
        for cells in (".=1,S=0,#=wall", {".": 1, "S": 0, "#": "wall"}):
            assert ps.solve(grid, ps.Rules("maze", cells=cells)).score == 12
        with pytest.raises(ps.InputError, match="row 0, column 2 is '#'; give it a value"):
            ps.solve(grid, "maze", cells=".=1,S=0")
    assert ps.solve(rows, "maze", cells=".=0.5,S=0,#=wall").score == 10.5
    assert len({ps.Rules(cells={".": 1}), ps.Rules(cells={".": 1})}) == 1


def test_a_table_needs_no_end():
    assert ps.table([[1, 2, 3]], moves="left,right", start=(0, 1)).tolist() == [[3, 2, 5]]
    with pytest.raises(ps.InputError, match="`start`"):
        ps.table([[1, 2, 3]], moves="left,right")


def test_turns_and_corners():
    assert ps.solve(np.zeros((4, 4), int), "maze", turn_penalty=5).score == 5
    gap = [[1, np.inf], [1, 1]]
    assert [ps.solve(gap, "dtw", no_corner_cut=flag).score for flag in (False, True)] == [2, 3]
    assert ps.solve([[5, 9], [4, 1]], "maze", step="difference").score == 4


@pytest.mark.parametrize("width", [3, 9, 50])
def test_viterbi_is_librosas(width, rng):
    likelihoods = rng.random((50, 80))
    transitions = librosa.sequence.transition_local(50, width) * rng.random((50, 50))
    transitions /= transitions.sum(axis=1, keepdims=True)
    states, log_probability = librosa.sequence.viterbi(likelihoods, transitions, return_logp=True)
    with np.errstate(divide="ignore"):
        best = ps.solve(-np.log(likelihoods.T), transitions=-np.log(transitions))
    assert np.array_equal(best.path[:, 1], states)
    assert best.score + np.log(50) == pytest.approx(-log_probability.item(), rel=1e-12)


def test_rules_with_arrays_are_values(rng):
    grid, penalty, mask = rng.random((5, 4)), rng.random((5, 4)), np.eye(5, 4, dtype=bool)
    for keywords in [
        {"penalties": [penalty, 0, penalty[0]]},
        {"transitions": penalty[:4]},
        {"start": mask, "end": [(4, 0), "bottom-right"]},
        {"moves": [[(1, 1), (0, 1)], (1, 0)], "weights": [(2, 1), 1], "start": "top"},
    ]:
        rules, expected = ps.Rules("descent", **keywords), ps.solve(grid, "descent", **keywords)
        copy = pickle.loads(pickle.dumps(rules))
        assert len({rules, copy, ps.Rules("descent", **keywords)}) == 1
        penalty[:] = rng.random((5, 4)) * 9
        assert ps.solve(grid, rules) == ps.solve(grid, copy) == expected
    assert ps.Rules(penalties=[penalty, 0, 0]) != ps.Rules(penalties=[penalty + 1, 0, 0])
    assert ps.Rules(start=[[True, False]]) != ps.Rules(start=[[1, 0]])


def test_a_table_needs_no_end_but_a_solve_is_told_to_give_one():
    grid, rules = [[1, 2], [3, 4]], {"moves": "right,down", "start": "top-left"}
    assert ps.table(grid, **rules).tolist() == [[1, 3], [4, 7]]
    with pytest.raises(ps.InputError, match='end="bottom-right"'):
        ps.solve(grid, **rules)
    with pytest.raises(TypeError, match="missing 1 required positional argument: 'grid'"):
        ps.table()
