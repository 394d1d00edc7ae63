"""Timing calls and processes, and making their inputs."""

import resource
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


def cpu_time() -> float:
    """The seconds that this process and its children have run for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


clock: Callable[[], float] = time.perf_counter
patience = 1.0
"""How many times longer than usual to wait for a quiet moment."""


def race(*calls: Callable[[], object], seconds: float = 1.5) -> list[float]:
    """The best time of each call. They take turns for `seconds`, and at least twice.

    Checking their answers first has warmed them up.
    """
    best = [float("inf")] * len(calls)
    deadline, turns = clock() + seconds * patience, 0
    while turns < 2 or clock() < deadline:
        turns += 1
        for index, call in enumerate(calls):
            # A quick call runs a few times on end, so that a slow rival's wake does not cost it.
            spent = 0.0
            while spent < 0.1:
                start = clock()
                call()
                taken = clock() - start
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


def usage(command: Sequence[object], piped: Path | None = None, repeats: int = 2) -> Usage:
    """The best time and the worst peak of some runs, with `piped` coming down a pipe."""
    timed = ["/usr/bin/time", "-f", "%e %M", *map(str, command)]
    if piped:
        timed = ["sh", "-c", 'cat "$0" | "$@"', str(piped), *timed]
    runs = [
        subprocess.run(timed, cwd=ROOT, capture_output=True, text=True, check=True)
        for _ in range(repeats)
    ]
    figures = [done.stderr.split()[-2:] for done in runs]
    seconds, peak = min(float(s) for s, _ in figures), max(int(kib) for _, kib in figures)
    return Usage(runs[0].stdout, seconds, peak)


def figure(value: float) -> str:
    """Two or three significant digits, with no exponent."""
    if value >= 1:
        return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"
    return f"{value:.2f}" if value >= 0.1 else f"{value:.3f}"
