"""Solving one grid."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._on_map import on_map

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._native import Best
    from ._types import Array, GridInput, Keywords


@on_map
def solve(
    grid: GridInput, preset: str | _native.Rules | None = None, **keywords: Unpack[Keywords]
) -> Best:
    """Finds the best path through `grid`.

    `grid` is any two-dimensional array of numbers, nested lists, a tensor, an array on disk, or the
    result of `pairwise` or `columns`; or None, under the rule `size`. `preset` is a name or
    `Rules`. Every rule (see `Rules`) is a keyword, and so are these:

    - `path`: False finds only the score.
    - `sum`: "f64" or "f32", the floats to sum in. Without it, integers are exact.
    - `memory`: the budget, in bytes or like "64M". The default is "512M", but work that cannot
      fit in that may take half of the memory that is available.
    - `threads`: the most to use. The default is one for each core.
    - `engine`: "auto", or the plain "table" or "exhaustive".
    - `progress`: True shows a bar on standard error.

    Raises `NoPathError` if no path obeys the rules, and `InputError` for a bad grid or bad rules.

    >>> cost = np.array([[1, 3, 5], [4, 1, 2], [6, 3, 1]])
    >>> ps.solve(cost, "dtw")
    Best(score=3, path=[(0, 0), (1, 1), (2, 2)])
    >>> ps.solve(cost, goal="max", path=False).score
    13
    """
    return _native.solve(grid, preset, keywords)


@on_map
def solve_both(
    grid: GridInput, preset: str | _native.Rules | None = None, **keywords: Unpack[Keywords]
) -> tuple[Best, Best]:
    """Finds the least and the greatest path in one pass over `grid`. The arguments are `solve`'s.

    >>> low, high = ps.solve_both([[1, 2, 3], [4, 5, 6]])
    >>> low.score, high.score
    (5, 9)
    """
    return _native.solve_both(grid, preset, keywords)


@on_map
def table(
    grid: GridInput,
    preset: str | _native.Rules | None = None,
    *,
    through: bool = False,
    **keywords: Unpack[Keywords],
) -> Array:
    """Finds the best score into every cell of `grid`. The other arguments are `solve`'s.

    With `through`, each score is that of the best whole path that visits the cell.

    A float solve gives float64, infinite where no path reaches (negative under `max`). An integer
    solve gives a masked array of int64, masked there. The table is outside the `memory` budget.

    >>> ps.table([[1.0, 3.0], [4.0, 1.0]], "dtw")
    array([[1., 4.],
           [5., 2.]])
    >>> ps.table([[1.0, 3.0], [4.0, 1.0]], "dtw", through=True)
    array([[2., 5.],
           [6., 2.]])
    >>> ps.table([[1, 3], [4, 1]], "align").tolist()
    [[1, None], [5, 2]]
    """
    return _native.table(grid, preset, keywords, through)
