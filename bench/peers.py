"""pathsweep beside one read of the array, and beside the tools that people use today."""

import importlib.util
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import pathsweep as ps

from .measure import COMMAND, ROOT, SQUARE, Array, Table, figure, race, random_grid, require, run


@dataclass(frozen=True)
class Result:
    work: str
    peer: str
    ours: float
    theirs: float
    """Both in nanoseconds a cell."""
    target: float | None

    @property
    def gain(self) -> float:
        return self.theirs / self.ours


def compare(
    work: str,
    peer: str,
    cells: int,
    target: float | None,
    ours: Callable[[], object],
    theirs: Callable[[], object],
) -> Result:
    our_time, their_time = race(ours, theirs, seconds=5)
    return Result(work, peer, our_time * 1e9 / cells, their_time * 1e9 / cells, target)


def total(grid: Array, path: object) -> float:
    rows, cols = np.asarray(path).T
    return float(grid[rows, cols].sum(dtype=np.float64))


def beside_a_read() -> Table:
    table = [["Work", "pathsweep, ns a cell", "`array.max()`", "Ratio", "Target"]]
    for preset, dtype, target in [
        ("descent", "float64", 2),
        ("descent", "float32", 2),
        ("corner", "float64", 2),
        ("corner", "float32", 2.5),
        ("zigzag", "int32", 4.5),
    ]:
        grid = random_grid(SQUARE, dtype)
        solve = partial(
            ps.solve, grid, preset, sum="f32" if dtype == "float32" else None, threads=1
        )
        plain = solve(engine="table", memory="4G")
        require(np.array_equal(solve().path, plain.path), f"{preset} and its table")
        result = compare(preset, "", grid.size, target, solve, grid.max)
        times = [figure(result.ours), figure(result.theirs)]
        table.append(
            [f"`{preset}`, `{dtype}`", *times, f"{1 / result.gain:.2f}", f"at most {target}"]
        )
    return table


def warping() -> Iterator[Result]:
    import dtw
    from librosa.sequence import dtw as librosa_dtw
    from tslearn.metrics import dtw_path_from_metric

    grid = random_grid(SQUARE)
    ours = partial(ps.solve, grid, "dtw", threads=1)
    peers: list[tuple[str, int, Callable[[], float]]] = [
        ("librosa", 40, lambda: librosa_dtw(C=grid)[0][-1, -1]),
        ("dtw-python", 50, lambda: dtw.dtw(grid, step_pattern="symmetric1").distance),
        ("tslearn", 25, lambda: dtw_path_from_metric(grid, metric="precomputed")[1]),
    ]
    for name, target, theirs in peers:
        require(np.isclose(theirs(), ours().score, rtol=1e-12), name)
        yield compare("`dtw`, f64", name, grid.size, target, ours, theirs)


def torch_warping() -> Iterator[Result]:
    import torch
    import torchdtw

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    for side, target in [(4096, 10), (1024, 3)]:
        grid = random_grid((side, side), np.float32)
        ours = partial(ps.solve, grid, "dtw", sum="f32", threads=1)
        theirs = partial(torchdtw.dtw_path, torch.from_numpy(grid))
        require(np.isclose(total(grid, theirs()), ours().score, rtol=1e-4), "torchdtw")
        yield compare(f"`dtw`, f32, {side} x {side}", "torchdtw", grid.size, target, ours, theirs)
    torch.set_num_threads(threads)


def seams() -> Iterator[Result]:
    from seam_carving.carve import _get_backward_seam

    grid = random_grid(SQUARE, np.float32)
    ours = partial(ps.solve, grid, "descent", sum="f32", threads=1)
    theirs = partial(_get_backward_seam, grid)
    seam = np.column_stack([np.arange(len(grid)), theirs()])
    require(np.isclose(total(grid, seam), ours().score, rtol=1e-4), "seam-carving")
    yield compare("`descent`, f32", "seam-carving", grid.size, 60, ours, theirs)


def alignments() -> Iterator[Result]:
    import monotonic_alignment_search as mas
    import torch
    from monotonic_alignment_search.core import maximum_path_c

    value = -random_grid((32, 256, 1024), np.float32)
    mask = np.ones_like(value)
    ours = partial(ps.maximum_path, value, mask)
    whole = partial(mas.maximum_path, torch.from_numpy(value), torch.from_numpy(mask))
    require(np.array_equal(whole().numpy(), ours()), "monotonic-alignment-search")

    # The core sums in place, so it gets a scratch array, whose values do not affect its time.
    scratch, lengths = np.zeros_like(value), [np.full(32, n, np.int32) for n in value.shape[1:]]

    def core() -> None:
        maximum_path_c(np.zeros(value.shape, np.int32), scratch, *lengths)

    work = "`maximum_path`, 32 x 256 x 1024, all cores"
    yield compare(work, "monotonic-alignment-search, core", value.size, 15, ours, core)
    yield compare(work, "monotonic-alignment-search, whole call", value.size, None, ours, whole)


def ridges() -> Iterator[Result]:
    from ssqueezepy import extract_ridges

    bins, frames, penalty = 512, 1024, 0.05
    centre = bins / 2 + 100 * np.sin(np.arange(frames) / 150)
    energy = random_grid((bins, frames)) + 20 * np.exp(
        -((np.arange(bins)[:, None] - centre) ** 2) / 8
    )
    score = np.log(energy / energy.max(axis=0))
    ours = partial(ps.ridges, score, shift_penalty=penalty, threads=1)
    spectrum = np.sqrt(energy).astype(np.complex128)
    theirs = partial(
        extract_ridges, spectrum, np.arange(bins), penalty, transform="stft", parallel=False
    )

    def worth(ridge: Array) -> float:
        return float(score[ridge, np.arange(frames)].sum() - penalty * (np.diff(ridge) ** 2).sum())

    # ssqueezepy does not always find the best ridge, so it may only be no better.
    require(worth(ours()[0]) >= worth(theirs()[:, 0]) - 1e-9, "ssqueezepy")
    yield compare("`ridges`, 512 bins", "ssqueezepy", score.size, 100, ours, theirs)


def mazes() -> Iterator[Result]:
    import dijkstra3d
    from skimage.graph import route_through_array

    grid = random_grid((2048, 2048))
    single, ends = np.asfortranarray(grid, np.float32), ((0, 0), (2047, 2047))
    work = "`maze`, 2048 x 2048"

    ours = partial(ps.solve, single, "maze", sum="f32", threads=1)
    theirs = partial(dijkstra3d.dijkstra, single, *ends, connectivity=4)
    require(np.isclose(total(single, theirs()), ours().score, rtol=1e-4), "dijkstra3d")
    yield compare(f"{work}, f32", "dijkstra3d", grid.size, 2, ours, theirs)

    ours = partial(ps.solve, grid, "maze", threads=1)
    theirs = partial(route_through_array, grid, *ends, fully_connected=False, geometric=False)
    require(np.isclose(theirs()[1], ours().score, rtol=1e-12), "scikit-image")
    yield compare(f"{work}, f64", "scikit-image", grid.size, 4, ours, theirs)


def judging(folder: Path) -> Iterator[Result]:
    grid, text, baseline = (
        random_grid((5000, 5000), np.uint8),
        folder / "11048.txt",
        folder / "baseline",
    )
    np.savetxt(text, grid, fmt="%d", header="5000 5000", comments="")
    run("c++", "-O3", "-march=native", ROOT / "bench/baseline.cpp", "-o", baseline)
    ours = partial(run, COMMAND, "judge", "boj-11048", stdin=text)
    theirs = partial(run, baseline, stdin=text)
    require(ours() == theirs(), "boj-11048")
    yield compare(
        "`judge boj-11048`, 5000 x 5000", "C++, whole process", grid.size, 2.5, ours, theirs
    )


def beside_peers(folder: Path) -> list[Result]:
    results = [*warping(), *seams(), *ridges(), *mazes(), *judging(folder)]
    if importlib.util.find_spec("torchdtw"):
        results = [*torch_warping(), *results, *alignments()]
    return results


def tabulate(results: list[Result]) -> Table:
    table = [["Work", "Peer", "pathsweep, ns a cell", "Peer's", "Times faster", "Target"]]
    for result in results:
        figures = map(figure, [result.ours, result.theirs, result.gain])
        table.append([result.work, result.peer, *figures, str(result.target or "")])
    return table
