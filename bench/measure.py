"""Timing calls and processes, and making their inputs."""

import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

ROOT = Path(__file__).resolve().parent.parent
COMMAND = ROOT / "target/release/pathsweep"
SQUARE = (4096, 4096)

Array = NDArray[Any]
Table = list[list[str]]


def random_grid(shape: tuple[int, ...], dtype: DTypeLike = np.float64) -> Array:
    """Floats from 0 to 1, or integers from 0 to 100. The same on every run."""
    rng = np.random.default_rng(1)
    if np.issubdtype(dtype, np.floating):
        return rng.random(shape).astype(dtype, copy=False)
    return rng.integers(0, 101, shape, dtype=np.uint8).astype(dtype, copy=False)


def race(*calls: Callable[[], object], seconds: float = 1.5) -> list[float]:
    """The best time of each call. They take turns, at least three, after one to warm up."""
    for call in calls:
        call()
    best = [float("inf")] * len(calls)
    deadline, turns = time.perf_counter() + seconds, 0
    while turns < 3 or time.perf_counter() < deadline:
        turns += 1
        for index, call in enumerate(calls):
            # A quick call runs a few times on end, so that a slow rival's wake does not cost it.
            spent = 0.0
            while spent < 0.05:
                start = time.perf_counter()
                call()
                taken = time.perf_counter() - start
                best[index], spent = min(best[index], taken), spent + taken
    return best


def require(condition: object, what: str) -> None:
    """Stops the benchmark if an answer is wrong."""
    if not condition:
        raise SystemExit(f"the answers disagree: {what}")


def run(*command: object, stdin: Path = Path("/dev/null")) -> str:
    """What a program prints."""
    with stdin.open("rb") as source:
        words = [str(word) for word in command]
        return subprocess.run(
            words, stdin=source, stdout=subprocess.PIPE, check=True
        ).stdout.decode()


@dataclass(frozen=True)
class Usage:
    output: str
    seconds: float
    peak_kib: int


def usage(command: Sequence[object], piped: Path | None = None) -> Usage:
    """The best time and the worst peak of three runs, with `piped` coming down a pipe."""
    timed = ["/usr/bin/time", "-f", "%e %M", *map(str, command)]
    if piped:
        timed = ["sh", "-c", 'cat "$0" | "$@"', str(piped), *timed]
    runs = [subprocess.run(timed, capture_output=True, text=True, check=True) for _ in range(3)]
    figures = [done.stderr.split()[-2:] for done in runs]
    seconds, peak = min(float(s) for s, _ in figures), max(int(kib) for _, kib in figures)
    return Usage(runs[0].stdout, seconds, peak)


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}" if value >= 1 else f"{value:.2f}"
