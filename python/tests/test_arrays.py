"""Every way that a grid can come gives the answer of a plain array."""

import re
import sys
from fractions import Fraction

import dask.array as da
import numpy as np
import pytest
import scipy.sparse
from support import ArrayOnly, DLPackOnly, NeedsGradient, Store, numpy_peak, run_script, unaligned

import pathsweep as ps

INF = float("inf")
RULES = [
    ps.Rules("descent"),
    ps.Rules("dtw", band=5),
    ps.Rules("maze"),
    ps.Rules("zigzag", transpose=True, goal="max"),
    ps.Rules(moves=["up", "up-left"], start="bottom", end="top"),
]


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def field(array):
    records = np.zeros(array.shape, [("cell", array.dtype), ("tag", "u1")])
    records["cell"] = array
    return records["cell"]


FORMS = {
    "fortran": np.asfortranarray,
    "reversed": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "strided": lambda a: a.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "read-only": read_only,
    "swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "unaligned": unaligned,
    "field": field,
    "masked": np.ma.MaskedArray,
    "lists": np.ndarray.tolist,
    "list of arrays": list,
    "objects": lambda a: a.astype(object),
    "buffer": memoryview,
    "dlpack": DLPackOnly,
    "__array__": ArrayOnly,
    "gradient": NeedsGradient,
    "store": Store,
    "dask": lambda a: da.from_array(a, chunks=(7, 11)),
}


@pytest.mark.parametrize("dtype", [np.int32, np.float64])
@pytest.mark.parametrize("form", FORMS)
def test_forms(form, dtype, rng):
    grid = rng.integers(0, 9, (37, 29)).astype(dtype)
    given = FORMS[form](grid.copy())
    for rules in RULES:
        assert repr(ps.solve(given, rules)) == repr(ps.solve(grid, rules))
        assert ps.solve(given, rules) == ps.solve(grid, rules)
    assert np.array_equal(ps.table(given, "dtw"), ps.table(grid, "dtw"))


@pytest.mark.parametrize("code", "?bBhHiIlLqQefdg")
def test_every_real_type(code, rng):
    grid = rng.integers(0, 2 if code == "?" else 100, (21, 19))
    for rules in RULES:
        best = ps.solve(grid.astype(code), rules)
        assert best == ps.solve(grid, rules)
        assert type(best.score) is (float if code in "efdg" else int)


@pytest.mark.parametrize("form", [np.asarray, np.ma.MaskedArray, DLPackOnly, Store, list])
def test_true_is_one_whatever_its_byte(form):
    flags = np.array([[255, 0], [2, 1]], np.uint8).view(bool)
    assert ps.solve(form(flags), goal="max").score == 2
    assert ps.solve(ps.pairwise(flags[0], [0]), "dtw").score == 1
    assert ps.solve([[1, 5]], blocked=flags[:1]).score == 5


def test_a_data_frame_is_not_sliced():
    class Frame(ArrayOnly):
        shape, iloc = (2, 1), None

        def __getitem__(self, labels):
            return self.array * 100

    assert ps.solve(Frame(np.array([[1], [2]]))).score == 3


def test_a_broadcast_array():
    assert ps.solve(np.broadcast_to([3, 1, 2], (50, 3))).score == 50


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, unaligned, Store])
def test_every_kind_of_wall(form, rng):
    grid, walls = rng.random((30, 30)), rng.random((30, 30)) < 0.1
    walls[0, 0] = walls[-1, -1] = False
    holed, upper = np.where(walls, np.nan, grid), np.triu(walls)
    before = holed.copy()
    for transpose in (False, True):
        rules = ps.Rules("dtw", transpose=transpose)
        expected = ps.solve(np.where(walls, INF, grid), rules)
        assert expected != ps.solve(grid, rules)
        assert ps.solve(form(holed), rules, blocked=np.nan) == expected
        for mask in (walls, walls.tolist(), DLPackOnly(walls), Store(walls)):
            assert ps.solve(form(holed), rules, blocked=mask) == expected
        assert ps.solve(form(holed), rules, blocked=np.ma.masked_invalid(holed)) == expected
        assert ps.solve(np.ma.MaskedArray(holed, walls), rules) == expected
        assert ps.solve(Store(np.ma.MaskedArray(holed, walls)), rules) == expected
        assert ps.solve(list(np.ma.MaskedArray(holed, walls)), rules) == expected
        assert ps.solve(np.ma.MaskedArray(holed, upper), rules, blocked=walls ^ upper) == expected
    assert np.array_equal(holed, before, equal_nan=True)


def test_a_wall_is_compared_in_the_cells_own_type():
    assert ps.solve(np.array([[-9999, 2]], np.float16), blocked=-9999).score == 2

    class Coarse(ArrayOnly):
        """Like a bfloat16 tensor, it rounds what it is compared with: here, to hundreds."""

        dtype, shape = "bfloat16", (1, 2)

        def __getitem__(self, rows):
            return self

        def __eq__(self, value):
            return self.array == round(value, -2)

    assert ps.solve(Coarse(np.array([[-10_000.0, 200]])), blocked=-9999).score == 200


@pytest.mark.parametrize(
    ("grid", "keywords", "score"),
    [
        ([[2**53 + 1, INF], [INF, 2]], {}, 2**53 + 3),
        ([[2**53 + 1, -INF]], {"goal": "max"}, 2**53 + 1),
        ([[2**53 + 1, np.nan]], {"blocked": np.nan}, 2**53 + 1),
        ([[np.uint64(2**53 + 1)], [-2]], {}, 2**53 - 1),
        ([[1, "#"], ["#", 2]], {"blocked": "#"}, 3),
        ([[1], [5, 2], [1, 9, 3]], {"preset": "triangle"}, 6),
        (np.array([[1], [5, 2]], object), {"preset": "triangle"}, 3),
        ([[1], [0.5, 2]], {"ragged": True}, 1.5),
        ([[10**20]], {"sum": "f64"}, 1e20),
        ([[Fraction(1, 2), 1]], {}, 0.5),
        ((range(1, 3), range(2, 4)), {}, 3),
    ],
)
def test_lists_stay_exact(grid, keywords, score):
    assert repr(ps.solve(grid, **keywords).score) == repr(score)


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        ([], "empty"),
        ([[]], "empty"),
        (np.zeros((0, 3)), "empty"),
        (np.zeros((3, 0), np.float16), "empty"),
        ([1, 2], "must be 2-D"),
        (np.zeros(3), "pairwise"),
        (np.zeros((2, 2, 2)), "solve_batch"),
        ([[[1]]], "solve_batch"),
        ("grid.txt", "is a str"),
        (None, "is a NoneType"),
        (scipy.sparse.csr_matrix([[1]]), "make it dense"),
        (np.zeros((2, 2), complex), "`abs`"),
        (np.zeros((2, 2), "datetime64[s]"), "not numbers"),
        ([[1, 2], [3]], "row 1 has 1 cells"),
        ([[1, None]], "row 0, column 1 is None"),
        ([[1, "2"]], "row 0, column 1 is '2'"),
        ([[1, -INF]], "row 0, column 1 is -inf"),
        ([[1], [2**64]], "row 1, column 0 does not fit"),
        ([[-1, 2**63]], "row 0, column 1 does not fit"),
        (np.array([[1, np.nan]], np.float16), "row 0, column 1 is NaN"),
    ],
)
def test_bad_grids_are_explained(grid, words):
    with pytest.raises(ps.InputError, match=re.escape(words)):
        ps.solve(grid)


@pytest.mark.skipif(np.finfo("g").max == np.finfo("d").max, reason="no wider float here")
def test_a_long_double_does_not_overflow_into_a_wall():
    with pytest.raises(ps.InputError, match="too large"):
        ps.solve(np.array([[np.finfo("g").max, 1]]))


@pytest.mark.parametrize("transpose", [False, True])
def test_conversion_is_by_blocks(transpose, rng):
    grid = rng.random((1000, 1000)).astype(np.float16)
    ps.solve(grid[:2])
    assert numpy_peak(lambda: ps.solve(grid, transpose=transpose, memory="1M")) < 1 << 20


@pytest.mark.parametrize("preset", ["descent", "dtw"])
def test_a_store_is_read_in_large_blocks_within_the_budget(preset, rng):
    grid = rng.random((3000, 300))
    store = Store(grid)
    assert ps.solve(store, preset, memory="512K") == ps.solve(grid, preset)
    assert 32 << 10 < np.median(store.reads) <= max(store.reads) < 256 << 10
    store = Store(grid)
    ps.solve(store, preset)
    assert len(store.reads) == 1


def test_the_budget_that_is_suggested_works(rng):
    grid = rng.random((9, 3000))
    with pytest.raises(ps.InputError) as caught:
        ps.solve(Store(grid), memory="1K")
    enough = re.search(r'memory="(\w+)"', str(caught.value))[1]
    assert ps.solve(Store(grid), memory=enough) == ps.solve(grid)


def test_a_stores_exception_comes_through():
    with pytest.raises(KeyError, match="lost"):
        ps.solve(type("Lossy", (), {"shape": (2, 2), "__getitem__": lambda *_: {}["lost"]})())
    short = Store(np.ones((2, 2)))
    short.shape = (3, 2)
    with pytest.raises(ps.InputError, match="came with shape"):
        ps.solve(short)


@pytest.mark.skipif(sys.platform == "win32", reason="TMPDIR is Unix's")
def test_a_failed_temporary_file_is_an_os_error(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "missing"))
    with pytest.raises(OSError, match="temporary"):
        ps.solve(Store(np.ones((500, 500))), transpose=True, memory="256K")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("order", "solve"),
    [
        ("C", 'ps.solve(grid, "dtw", memory="8M")'),
        ("F", 'ps.solve(grid, "dtw", memory="8M")'),
        ("C", 'ps.solve_batch(grid.reshape(25, 100, -1), "dtw", memory="8M", threads=2)[-1]'),
    ],
)
def test_a_memmap_does_not_become_resident(order, solve, tmp_path):
    np.ones((2500, 2500)).tofile(tmp_path / "grid")
    growth = run_script(f"""
        peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
        file = {str(tmp_path / "grid")!r}
        grid = np.memmap(file, float, "r", shape=(2500, 2500), order="{order}")
        ps.solve(grid[:20, :20], "dtw")
        before = peak()
        assert {solve}.score == 2500
        print(peak() - before)
    """)
    assert int(growth) < 16 << 10


@pytest.mark.parametrize("mode", ["r+", "c"])
def test_a_memmap_keeps_its_unsaved_changes(mode, tmp_path):
    np.ones((300, 300)).tofile(tmp_path / "grid")
    grid = np.memmap(tmp_path / "grid", float, mode, shape=(300, 300))
    grid[:, 7] = 0
    assert ps.solve(grid, memory="256K").score == 0
    assert not grid[:, 7].any()


def test_a_masked_memmap_with_no_mask_is_not_given_one(tmp_path):
    np.ones((1000, 1000)).tofile(tmp_path / "grid")
    grid = np.ma.MaskedArray(np.memmap(tmp_path / "grid", float, "r", shape=(1000, 1000)))
    ps.solve(grid[:2])
    assert numpy_peak(lambda: ps.solve(grid, memory="1M")) < grid.size / 2
