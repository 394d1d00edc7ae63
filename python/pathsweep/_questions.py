"""Questions about the legal paths, other than which is the best."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._arrays import unmasked
from ._eager import eager
from ._errors import InputError
from ._on_map import on_map

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ._types import Array, ArrayInput, GridInput, Question


@dataclasses.dataclass(frozen=True, eq=False)
class Soft:
    """What `soft` returns."""

    __module__ = "pathsweep"

    score: float
    # It is None only without `gradient=True`; `Any` spares every other caller a check.
    gradient: NDArray[np.float64] | Any
    """The derivative of the score by each cell, and 0 at walls."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Soft):
            return NotImplemented
        return self.score == other.score and np.array_equal(self.gradient, other.gradient)


@dataclasses.dataclass(frozen=True)
class Verdict:
    """What `verify` returns."""

    __module__ = "pathsweep"

    score: int | float
    """The score of the path that was given."""
    best: int | float
    """The best score of any legal path."""
    is_best: bool
    """Whether the two are equal, or for floats, differ by no more than rounding."""


@on_map
def count(
    grid: GridInput,
    preset: str | _native.Rules | None = None,
    best: bool = False,
    modulo: int | None = None,
    **keywords: Unpack[Question],
) -> int:
    """The number of legal paths through `grid`, exactly. No path is 0, and not an error.

    With `best`, only the paths with the best score count. `modulo`, from 1 to 2**63 - 1, gives the
    remainder, which is far quicker for a large grid. The other arguments are `solve`'s.

    >>> ps.count(np.ones((3, 3)), "dtw"), ps.count(np.ones((3, 3)), "dtw", best=True)
    (13, 1)
    """
    return _native.count(grid, preset, keywords, best, modulo)


@on_map
def soft(
    grid: GridInput,
    preset: str | _native.Rules | None = None,
    gamma: float = 1.0,
    gradient: bool = False,
    **keywords: Unpack[Question],
) -> Soft:
    """The soft best score: `-gamma * log(sum of exp(-score / gamma))` over the legal paths.

    Under `max`, both signs turn. As `gamma` nears 0, this nears the best score. With `gradient`,
    the result has the derivative by each cell too: under unit weights, the chance that a path
    visits it. Moves must not loop. The other arguments are `solve`'s.

    >>> found = ps.soft([[0, 1], [1, 0]], "dtw", gradient=True)
    >>> round(found.score, 3), found.gradient.round(3).tolist()
    (-0.551, [[1.0, 0.212], [0.212, 1.0]])
    """
    return Soft(*_native.soft(grid, preset, keywords, gamma, gradient))


@on_map
def end_scores(
    grid: GridInput, preset: str | _native.Rules | None = None, **keywords: Unpack[Question]
) -> Array:
    """The best score at each end cell, in reading order. The arguments are `solve`'s.

    It takes only the memory of a score. An end that no path reaches is marked as `table` marks it.

    >>> ps.end_scores([[1.0, 3.0], [4.0, 1.0]], "dtw", end="bottom")
    array([5., 2.])
    """
    return _native.end_scores(grid, preset, keywords)


@eager
def matches(
    grid: GridInput,
    preset: str | _native.Rules | None = None,
    count: int | None = 1,
    **keywords: Unpack[Question],
) -> list[_native.Best]:
    """The best `count` paths that share no column, the best first; fewer if no more are left.

    Each is the best path once the columns of those before it are walled off. `start` and `end`
    default to "top" and "bottom". `max_score` drops the paths that score more, and `count=None`
    then gives all the others. The other arguments are `solve`'s.

    >>> costs = ps.pairwise([1, 2], [9, 1, 3, 9, 1, 2, 9])
    >>> ps.matches(costs, count=2)
    [Best(score=0.0, path=[(0, 4), (1, 5)]), Best(score=1.0, path=[(0, 1), (1, 1)])]
    """
    max_score = keywords.pop("max_score", None)
    if count is None and max_score is None:
        raise InputError("`count` is None, so nothing ends the matches; give it, or a `max_score`")
    return _native.matches(grid, preset, keywords, count, max_score)


@on_map
def verify(
    grid: GridInput,
    path: ArrayInput | _native.Best,
    preset: str | _native.Rules | None = None,
    **keywords: Unpack[Question],
) -> Verdict:
    """Scores `path`, a list of `(row, column)`, and compares it with the best.

    Raises `InputError`, naming the step and the rule, if the path is not legal. The other arguments
    are `solve`'s.

    >>> ps.verify([[1, 2], [4, 3]], [(0, 0), (0, 1), (1, 1)], "dtw")
    Verdict(score=6, best=4, is_best=False)
    """
    return Verdict(*_native.verify(grid, preset, keywords, _path_cells(path)))


def _path_cells(path: Any) -> list[Any]:
    if isinstance(path, _native.Best):
        path = path.path
    if path is None:
        raise InputError("there is no path to verify; solve without `path=False`")
    cells = unmasked(path, "`path`")
    if cells.size == 0:
        raise InputError("`path` is empty; give at least its first cell")
    if cells.ndim != 2 or cells.shape[1] != 2:
        is_transposed = cells.ndim == 2 and len(cells) == 2
        remedy = "transpose it" if is_transposed else "give a (row, column) for each cell"
        raise InputError(f"`path` has shape {cells.shape}; {remedy}")
    return list(cells.tolist())
