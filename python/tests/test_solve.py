"""Keywords, results and errors."""

import copy
import functools
import itertools
import pickle
import re

import numpy as np
import pytest

import pathsweep as ps
from pathsweep.__main__ import main

GRID = np.array([[3, 1, 4, 1], [5, 9, 2, 6], [5, 3, 5, 8], [9, 7, 9, 3], [2, 3, 8, 4]])


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, ""),
        ({"preset": "dtw", "weights": [2, 1, 1]}, "--preset dtw --weights 2,1,1"),
        ({"goal": "max", "penalties": (0.5, 0, 3)}, "--goal max --penalties 0.5,0,3"),
        ({"moves": [(1, 2), "down-left"]}, "--moves 1:2,down-left"),
        ({"moves": "down,down-left"}, "--moves down,down-left"),
        ({"moves": np.array([[1, 0], [2, 1]])}, "--moves down,2:1"),
        (
            {"reach": "any", "shift_penalty": 1, "shift_power": 2, "must_shift": True},
            "--reach any --shift-penalty 1 --shift-power 2 --must-shift",
        ),
        ({"start": (0, -1), "end": "bottom-right"}, "--start 0,-1 --end bottom-right"),
        ({"max_run": [1, "any", np.int8(1)]}, "--max-run 1,any,1"),
        ({"min_run": 2}, "--min-run 2"),
        (
            {"moves": ["left", "right", "down"], "no_reverse": True, "goal": "max"}
            | {"start": "top-left", "end": "bottom"},
            "--moves left,right,down --no-reverse --goal max --start top-left --end bottom",
        ),
        ({"wrap": True, "closed": np.True_}, "--wrap --closed"),
        ({"preset": "dtw", "band": 0}, "--preset dtw --band 0"),
        ({"via": [(1, 1), (3, 2)]}, "--via 1,1 --via 3,2"),
        ({"via": (1, 1)}, "--via 1,1"),
        ({"moves": (2, 1)}, "--moves 2:1"),
        ({"skip_start": True, "blocked": 2}, "--skip-start --blocked 2"),
        ({"transpose": True, "sum": "f32"}, "--transpose --sum f32"),
        ({"preset": "maze", "band": None, "memory": "1M"}, "--preset maze"),
        ({"engine": "exhaustive", "threads": 1}, ""),
    ],
)
def test_keywords_mean_what_the_flags_mean(keywords, flags, tmp_path, capfd, monkeypatch):
    np.savetxt(tmp_path / "grid.txt", GRID, "%d")
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr(
        "sys.argv", ["", "solve", str(tmp_path / "grid.txt"), "--path", *flags.split()]
    )
    assert main() == 0
    best = ps.solve(GRID, **keywords)
    assert capfd.readouterr().out.split() == [repr(best.score), *map(str, best.path.ravel())]


def test_a_result():
    best = ps.solve(GRID, bounds=np.array([[0, 0]] * 5))
    assert (best.score, type(best.score)) == (24, int)
    assert (best.path.dtype, best.path.tolist()) == (np.int64, [[row, 0] for row in range(5)])
    assert best == pickle.loads(pickle.dumps(best)) != ps.solve(GRID)
    assert repr(ps.solve(GRID / 2, path=False)) == "Best(score=7.5, path=None)"
    assert repr(ps.solve(np.ones((10, 1), int))) == (
        "Best(score=10, path=[(0, 0), (1, 0), (2, 0), ..., (8, 0), (9, 0)], 10 cells)"
    )


@pytest.mark.parametrize("preset", ["descent", "align", ps.Rules(goal="both")])
def test_both_goals(preset):
    each = tuple(ps.solve(GRID, preset, goal=goal) for goal in ("min", "max"))
    assert ps.solve_both(GRID, preset) == each
    with pytest.raises(ps.InputError, match="call `solve`"):
        ps.solve_both(GRID, preset, goal="min")


def test_a_table_marks_what_no_path_reaches():
    exact, floats = ps.table(GRID, "align"), ps.table(GRID * 1.0, "align")
    assert exact.dtype == np.int64
    assert np.array_equal(exact.mask, np.triu(np.ones_like(GRID), 1))
    assert np.array_equal(exact.astype(float).filled(-np.inf), floats)
    assert exact.filled()[0, 1] == np.iinfo(np.int64).min
    assert ps.table(GRID, "align", goal="min").filled()[0, 1] == np.iinfo(np.int64).max
    for row, col in np.argwhere(~exact.mask):
        assert exact[row, col] == ps.solve(GRID, "align", end=(row, col)).score


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"maxrun": 1}, "did you mean `max_run`"),
        ({"memroy": None}, "did you mean `memory`"),
        ({"window": 3}, "choose from goal, moves"),
        ({"preset": "dwt"}, 'did you mean "dtw"'),
        ({"preset": 3}, "`preset` got 3"),
        ({"goal": "both"}, "solve_both"),
        ({"band": -1}, "`band` got -1"),
        ({"band": 1.5}, "`band` got 1.5"),
        ({"band": True}, "`band` got True"),
        ({"band": 10**30}, "`band` got"),
        ({"wrap": "no"}, "True or False"),
        ({"moves": {"down", "down-left"}}, "`moves` got"),
        ({"via": (1, 2, 3)}, "a list of (row, column) pairs"),
        ({"start": (1, 2, 3)}, "`start` got (1, 2, 3)"),
        ({"weights": [1j, 1, 1]}, "give a number"),
        ({"reach": 1, "max_run": 2}, "`max_run` goes with `moves`"),
        ({"memory": 10}, '(`memory="'),
        ({"blocked": np.zeros((5, 4))}, "a boolean mask"),
        ({"blocked": np.zeros((4, 5), bool)}, "shape (4, 5)"),
    ],
)
def test_bad_keywords_are_named(keywords, words):
    with pytest.raises(ps.InputError, match=re.escape(words)):
        ps.solve(GRID, **keywords)


@pytest.mark.parametrize("call", [functools.partial(ps.solve, GRID), ps.Rules])
@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("weights", itertools.repeat(1)),
        ("max_run", itertools.cycle([1, "any"])),
        ("moves", itertools.repeat("down")),
        ("bounds", itertools.repeat((0, 1))),
        ("start", itertools.count()),
        ("via", [itertools.count()]),
    ],
)
def test_an_endless_iterator_is_refused(call, key, value):
    with pytest.raises(ps.InputError, match=f"`{key}` got an iterator .* endless"):
        call(**{key: value})


def test_an_iterator_that_ends_is_a_list():
    bounds = ((0, 0) for _ in GRID)
    assert ps.solve(GRID, bounds=bounds, weights=iter([1, 2, 1])).score == 45


def test_errors_are_value_errors_that_pickle():
    for keywords, kinds in [
        ({"preset": "align"}, [ps.NoPathError]),
        ({"band": -1}, [ps.InputError]),
        ({"bnad": 1}, [ps.InputError, TypeError]),
    ]:
        with pytest.raises(ValueError, match=r"no path|band") as caught:
            ps.solve(GRID.T, **keywords)
        back = pickle.loads(pickle.dumps(caught.value))
        assert all(isinstance(back, kind) for kind in kinds)
        assert str(back) == str(caught.value)


def test_an_overflow_suggests_the_keyword():
    with pytest.raises(ps.InputError, match='`sum="f64"`'):
        ps.solve(np.full((3, 1), 2**62))


def test_rules_are_a_value():
    weights, walls = [2, 1, 1], GRID == 9
    rules = ps.Rules("dtw", weights=weights, blocked=walls, via=iter([(2, 1)]))
    expected = ps.solve(GRID, "dtw", weights=weights, blocked=walls, via=[(2, 1)])
    weights[0], walls[:] = 100, True
    for same in (rules, pickle.loads(pickle.dumps(rules)), copy.deepcopy(rules)):
        assert (same, hash(same)) == (rules, hash(rules))
        assert ps.solve(GRID, same) == expected
    assert rules != ps.Rules("dtw")
    assert ps.Rules(blocked=float("nan")) == ps.Rules(blocked=np.nan)


def test_an_option_is_not_a_rule():
    with pytest.raises(ps.InputError, match="`sum` is not a rule; give it to `solve`"):
        ps.Rules("dtw", sum="f32")


def test_keywords_go_on_top_of_rules():
    rules = ps.Rules(reach=2, shift_penalty=1, goal="max")
    expected = ps.solve(GRID, moves=["down"], goal="max")
    assert ps.solve(GRID, rules, moves=["down"]) == expected
    assert ps.solve(GRID, pickle.loads(pickle.dumps(ps.Rules(rules, moves=["down"])))) == expected


@pytest.mark.parametrize(("old", "new"), [(2, GRID == 1), (GRID == 1, 2)])
def test_blocked_replaces_blocked_of_the_other_kind(old, new):
    grid = np.where(GRID == 3, 2, GRID) if np.ndim(new) else GRID
    assert ps.solve(grid, ps.Rules(blocked=old), blocked=new) == ps.solve(grid, blocked=new)
