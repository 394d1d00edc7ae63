"""Questions about several starts or ends."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._errors import InputError
from ._inputs import masked_cells
from ._lists import listed
from ._on_map import on_map

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._native import Best
    from ._types import Array, GridInput, Keywords, Question


class Cells(list[Sequence[int]]):
    """The cells of one site on a map, and what to call it if it was given as a point."""

    def __init__(self, cells: Iterable[Sequence[int]], point: str | None) -> None:
        super().__init__(cells)
        self.point = point


def split(value: Any, key: str, shape: Sequence[int] | None) -> list[Any]:
    """Each site of a `start` or an `end`, in order. Each true cell of a mask is one."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [value]
    if hasattr(value, "sites"):
        return list(value.sites)
    sites: Any = value if hasattr(value, "shape") else listed(key, value)
    has_shapes = any(hasattr(site, "__geo_interface__") for site in sites)
    if not has_shapes and (mask := masked_cells(sites, key)) is not None:
        if shape is not None and tuple(shape) != mask[0]:
            raise InputError(f"`{key}` is a mask of shape {mask[0]}, but the grid has {shape}")
        return list(mask[1].tolist())
    is_cell = len(sites) == 2 and all(isinstance(it, int | np.integer) for it in sites)
    return [sites] if is_cell else list(sites)


def _take(grid: Any, keywords: Any, key: str) -> list[Any] | None:
    """The sites of `key`, if the keywords give it. The rules still need some place there."""
    if keywords.get(key) is None:
        return None
    sites, keywords[key] = split(keywords[key], key, getattr(grid, "shape", None)), "any"
    return sites


@on_map
def origins(
    grid: GridInput, preset: str | _native.Rules | None = None, **keywords: Unpack[Question]
) -> Array:
    """Finds which start each cell's best path comes from, counted from 0 in the order given.

    It is -1 where no path reaches. At a tie it is any of the best. A list within `start` is one
    start of several cells. The arguments are `solve`'s.

    >>> ps.origins([[1, 1, 1, 1]], "maze", start=[(0, 3), (0, 0)]).tolist()
    [[1, 1, 0, 0]]
    """
    return _native.origins(grid, preset, keywords, _take(grid, keywords, "start"))


@on_map
def paths(
    grid: GridInput, preset: str | _native.Rules | None = None, **keywords: Unpack[Keywords]
) -> list[Best | None]:
    """Finds a best path to each end, in the order given, or None where there is none.

    Where the moves can loop, one search serves them all. A list within `end` is one end of several
    cells. The arguments are `solve`'s.

    >>> ps.paths([[5, 7, 9]], "maze", end=[(0, 1), (0, 2)], max_score=20)
    [Best(score=12, path=[(0, 0), (0, 1)]), None]
    """
    return _native.paths(grid, preset, keywords, _take(grid, keywords, "end"))


@on_map
def matrix(
    grid: GridInput, preset: str | _native.Rules | None = None, **keywords: Unpack[Question]
) -> Array:
    """Finds the best score from each start, a row each, to each end, in the order given.

    Where there is no path it is infinite, negative under `max`. So an integer solve gives int64
    only if every pair has a path; otherwise float64, or Python's own integers if that would round.
    The starts are shared between threads. The arguments are `solve`'s.

    >>> ps.matrix([[5, 7, 9]], "maze", start=[(0, 2), (0, 0)], end=[(0, 1), (0, 0)]).tolist()
    [[16, 21], [12, 5]]
    """
    starts, ends = _take(grid, keywords, "start"), _take(grid, keywords, "end")
    scores: Any = _native.matrix(grid, preset, keywords, starts, ends)
    if not isinstance(scores, np.ma.MaskedArray):
        return np.asarray(scores)
    exact, is_missing = np.asarray(scores), np.asarray(scores.mask)
    if not is_missing.any():
        return exact
    entries = exact.astype(object if (np.abs(exact[~is_missing]) > 2**53).any() else float)
    entries[is_missing] = np.inf if scores.fill_value > 0 else -np.inf
    return entries
