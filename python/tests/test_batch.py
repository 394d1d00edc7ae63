"""Batches, on threads and on a cluster."""

import itertools
import os
import pickle

import dask.array as da
import numpy as np
import pytest
from support import ArrayOnly, DLPackOnly, Store, cluster, run_script

import pathsweep as ps
import pathsweep.dask


@pytest.fixture
def batch(rng):
    """A stack padded with NaN, large enough for threads; its shapes; and its grids."""
    shapes = rng.integers((200, 150), (260, 200), (12, 2))
    grids = [rng.random(shape) for shape in shapes]
    stack = np.full((12, 260, 200), np.nan)
    for page, grid in zip(stack, grids, strict=True):
        page[: len(grid), : grid.shape[1]] = grid
    return stack, shapes, grids


@pytest.mark.parametrize(
    "form", [np.asarray, np.asfortranarray, DLPackOnly, ArrayOnly, Store, list]
)
@pytest.mark.parametrize("threads", [1, 3])
def test_padding_is_never_read(batch, form, threads):
    stack, shapes, grids = batch
    found = ps.solve_batch(form(stack), "align", shapes=shapes, threads=threads)
    assert found == [ps.solve(grid, "align") for grid in grids]


def test_a_list_may_mix_kinds():
    grids = [[[1, 2]], np.ones((2, 2), np.float16), ps.pairwise([1, 2], [3])]
    assert ps.solve_batch(iter(grids), "dtw") == [ps.solve(grid, "dtw") for grid in grids]
    uneven = np.array([np.ones((1, 2)), np.ones((3, 2))], object)
    found = ps.solve_batch(uneven, shapes=zip([1, 2], [2, 2], strict=True))
    assert [best.score for best in found] == [1, 2]
    assert ps.solve_batch([]) == ps.solve_batch(np.ones((0, 2, 2)), shapes=[]) == []
    assert ps.solve_batch([[[2**53 + 1, np.inf]]], shapes=[(1, 2)])[0].score == 2**53 + 1


def test_masks(rng):
    stack, walls = rng.random((3, 9, 9)), rng.random((3, 9, 9)) < 0.2
    each = [ps.solve(grid[:8], blocked=mask[:8]) for grid, mask in zip(stack, walls, strict=True)]
    shapes = [(8, 9)] * 3
    assert ps.solve_batch(stack, shapes=shapes, blocked=walls) == each
    assert ps.solve_batch(list(stack), shapes=shapes, blocked=walls) == each
    assert ps.solve_batch(np.ma.MaskedArray(stack, walls), shapes=shapes) == each
    lazy = pathsweep.dask.solve_batch(da.from_array(stack, 2), shapes=shapes, blocked=walls)
    assert lazy.compute() == each
    shared = [ps.solve(grid, blocked=walls[0]) for grid in stack]
    assert ps.solve_batch(stack, ps.Rules(blocked=walls[0])) == shared
    assert ps.solve_batch(list(stack), blocked=walls[0]) == shared


def test_an_item_can_fail_alone(batch):
    *_, grids = batch
    expected = ps.solve_batch(grids, "align")
    grids[3], grids[4], grids[9] = grids[3].T, [["x"]], grids[9] * np.nan
    found = ps.solve_batch(grids, "align", errors="return", threads=3)
    for index, kind in [(9, ps.InputError), (4, ps.InputError), (3, ps.NoPathError)]:
        error = found.pop(index)
        assert (type(error), str(error).split(":")[0]) == (kind, f"item {index}")
        del expected[index]
    assert found == expected
    with pytest.raises(ps.NoPathError, match=r"item 3: .* more tokens than frames"):
        ps.solve_batch(grids, "align", threads=3)


def test_an_item_too_large_for_its_share_gets_the_whole_budget(rng):
    grids = rng.random((4, 100, 100))
    with pytest.raises(ps.InputError, match="memory"):
        ps.solve(grids[0], "maze", memory="100K")
    assert ps.solve_batch(grids, "maze", memory="400K", threads=4) == ps.solve_batch(grids, "maze")


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"shapes": [(1, 1)]}, "each of the 2 items"),
        ({"shapes": [(1, 1), (4, 1)]}, "item 1"),
        ({"shapes": [(-1, 1), (1, 1)]}, "item 0"),
        ({"shapes": [(1, 1.5), (1, 1)]}, "item 0"),
        ({"blocked": np.ones((3, 2), bool)}, "`blocked` has shape"),
        ({"errors": "ignore"}, "`errors`"),
        ({"goal": "both"}, "solve_both"),
        ({"bnad": 1, "errors": "return"}, "`band`"),
        ({"shapes": itertools.repeat((3, 3))}, "endless"),
    ],
)
def test_bad_arguments(keywords, words):
    for solve_batch in (ps.solve_batch, pathsweep.dask.solve_batch):
        with pytest.raises(ps.InputError, match=words):
            solve_batch(np.ones((2, 3, 3)), **keywords)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_solve():
    assert (
        run_script("""
        import os
        stack = np.random.default_rng(0).random((8, 300, 300))
        expected = ps.solve_batch(stack, threads=2)
        if (child := os.fork()) == 0:
            os._exit(7 if ps.solve_batch(stack, threads=2) == expected else 1)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """)
        == "7"
    )


def test_a_cluster_of_processes(batch):
    stack, shapes, _ = batch
    shapes[7] = 2, 3
    rules = ps.Rules("align", band=40)
    expected = ps.solve_batch(stack, rules, shapes=shapes, errors="return")
    chunked = da.from_array(stack, chunks=(5, 130, 200))
    with cluster():
        lazy = pathsweep.dask.solve_batch(chunked, rules, shapes=shapes, errors="return")
        found = lazy.compute()
        with pytest.raises(ps.NoPathError, match="item 7"):
            pathsweep.dask.solve_batch(chunked, rules, shapes=shapes).compute()
    assert repr(found.pop(7)) == repr(expected.pop(7))
    assert found == expected


def test_every_task_gets_a_rule_that_was_an_iterator():
    stack = da.from_array(np.tile(np.arange(9).reshape(3, 3), (2, 1, 1)), chunks=(1, 3, 3))
    lazy = pathsweep.dask.solve_batch(stack, via=zip([1], [2], strict=True))
    assert [best.score for best in lazy.compute()] == [13, 13]


def test_dask_is_lazy():
    def fail(block):
        raise KeyError("read")

    stack = da.ones((2, 2, 2)).map_blocks(fail, meta=np.ones((0, 0, 0)))
    lazy = pathsweep.dask.solve_batch(stack)
    with pytest.raises(KeyError, match="read"):
        lazy.compute()


def test_pairwise_pickles_what_it_was_given():
    x = np.arange(5.0)
    costs = ps.pairwise(x, [1, 3], "sqeuclidean")
    x[:] = 0
    assert ps.solve(pickle.loads(pickle.dumps(costs)), "dtw") == ps.solve(costs, "dtw")


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: ps.solve_batch(np.ones((2, 9, 9)), **options),
        lambda **options: ps.forced_align(np.zeros((9, 3)), [1, 2], **options),
        lambda **options: ps.forced_align(np.zeros((2, 9, 3)), [[1], [2]], **options),
        lambda **options: ps.solve_pairs(np.ones((4, 9)), **options),
        lambda **options: ps.nearest(np.ones((4, 9)), np.ones((4, 9)), **options),
    ],
)
def test_work_of_many_solves_heeds_the_budget(call):
    with pytest.raises(ps.InputError, match="the budget is 100B"):
        call(memory=100)
    call(memory="1M")
