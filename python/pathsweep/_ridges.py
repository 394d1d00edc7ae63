"""Ridges through a time-frequency picture."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import view
from ._errors import InputError, NoPathError
from ._types import ArrayInput, Limit, Sum


def ridges(
    score: ArrayInput,
    count: int = 1,
    shift_penalty: float = 0,
    clear: int = 0,
    *,
    reach: Limit | None = None,
    sum: Sum | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> NDArray[np.int64]:
    """The bin of each of `count` ridges at each frame: `(bins, frames)` in, `(count, frames)` out.

    A ridge has the greatest total score, less `shift_penalty` times the square of each jump between
    frames. `reach` is a hard limit on a jump. Each ridge, and `clear` bins either side of it, is
    walled off before the next is found. The time is linear in the bins. The other keywords are
    `solve`'s.

    >>> score = np.array([[9, 9, 0], [0, 0, 9], [0, 0, 0], [5, 5, 5]])
    >>> ps.ridges(score, count=2, shift_penalty=1, clear=1)
    array([[0, 0, 1],
           [3, 3, 3]])
    """
    count, clear = _whole("count", count, least=1), _whole("clear", clear, least=0)
    rules = _native.Rules(
        goal="max",
        reach="any" if reach is None else reach,
        shift_penalty=shift_penalty,
        shift_power=2,
        transpose=True,
    )
    options: Any = {"sum": sum, "memory": memory, "threads": threads, "progress": progress}
    grid: Any = score if isinstance(score, list | tuple | _native.Pairwise) else view(score)
    found = [_native.solve(grid, rules, **options).path[:, 0]]
    if count == 1:
        return np.stack(found)

    bins, frames = grid.shape[0] if hasattr(grid, "shape") else len(grid), len(found[0])
    # A frame's bins lie together, as the sweep reads them.
    walls, every_frame = np.zeros((frames, bins), bool), np.arange(frames)
    while len(found) < count:
        for offset in range(-min(clear, bins), min(clear, bins) + 1):
            walls[every_frame, np.clip(found[-1] + offset, 0, bins - 1)] = True
        try:
            found.append(_native.solve(grid, rules, blocked=walls.T, **options).path[:, 0])
        except NoPathError as error:
            raise NoPathError(
                f"there is room for only {len(found)} of {count} ridges; lower `count` or `clear` "
                f"({str(error).partition(';')[0]})"
            ) from None
    return np.stack(found)


def _whole(name: str, value: Any, *, least: int) -> int:
    if not hasattr(value, "__index__") or value < least:
        raise InputError(f"`{name}` got {value!r}; give a whole number from {least} up")
    return operator.index(value)
