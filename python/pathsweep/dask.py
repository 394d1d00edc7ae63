"""Batches on a Dask cluster. This needs the `dask` extra."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ._arrays import view
from ._batch import as_stack, check_shapes, find_walls, solve_part
from ._inputs import check_walls
from ._lists import listed
from ._rules import Rules

try:
    import dask.array as da
    from dask.delayed import delayed
except ImportError as error:
    raise ImportError("`pathsweep.dask` needs Dask: pip install 'pathsweep[dask]'") from error

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._types import ArrayInput, Keywords

__all__ = ["solve_batch"]


def solve_batch(
    stack: ArrayInput,
    preset: str | Rules | None = None,
    *,
    shapes: ArrayInput | None = None,
    errors: Literal["raise", "return"] = "raise",
    **keywords: Unpack[Keywords],
) -> Any:
    """`pathsweep.solve_batch` over a chunked 3-D array, as a `Delayed` that computes to the list.

    Each chunk along the first axis is a task; chunks that split a grid are joined first. `memory`
    is for each task, and `threads` defaults to 1, since Dask runs tasks side by side.

    >>> import dask.array as da
    >>> import pathsweep.dask
    >>> lazy = pathsweep.dask.solve_batch(da.ones((4, 3, 3), chunks=(2, 3, 3)), "dtw")
    >>> [best.score for best in lazy.compute()]
    [3.0, 3.0, 3.0, 3.0]
    """
    options: dict[str, Any] = {"threads": 1}
    # Every task reads the rules, and an iterator could be read only once.
    for key, value in keywords.items():
        options[key] = listed(key, value) if isinstance(value, Iterator) else value
    walls = find_walls(preset, options)
    # An empty batch shows bad rules now, and not on the cluster.
    solve_part([], None, 0, preset, errors, options | {"progress": False, "blocked": 0})
    grids = da.asanyarray(as_stack(stack, "the batch"))
    if np.isnan(grids.shape).any():
        grids = grids.copy().compute_chunk_sizes()
    grids = grids.rechunk({1: -1, 2: -1})
    sizes = check_shapes(shapes, [grids.shape[1:]] * len(grids))
    if walls is not None:
        walls = view(walls)
        walls = check_walls(walls, grids.shape[1:] if len(walls.shape) == 2 else grids.shape)
        # Each task gets only its own part of the mask.
        walls = da.broadcast_to(da.asanyarray(walls), grids.shape).rechunk(grids.chunks)
        options.pop("blocked", None)

    # Within a `partial`, Dask leaves the arguments as they are.
    solve = functools.partial(_solve_chunk, preset, errors, options)
    chunks = grids.to_delayed().ravel()
    masks = [None] * len(chunks) if walls is None else walls.to_delayed().ravel()
    edges = itertools.pairwise(itertools.accumulate(grids.chunks[0], initial=0))
    parts = [
        delayed(solve)(chunk, mask, np.array(sizes[first:stop]), first)
        for chunk, mask, (first, stop) in zip(chunks, masks, edges, strict=True)
    ]
    return delayed(_join)(parts)


def _solve_chunk(
    preset: str | Rules | None,
    errors: str,
    options: dict[str, Any],
    chunk: Any,
    walls: Any,
    shapes: Any,
    first: int,
) -> list[Any]:
    options = options if walls is None else options | {"blocked": walls}
    return solve_part(chunk, shapes, first, preset, errors, options)


def _join(parts: list[list[Any]]) -> list[Any]:
    return list(itertools.chain.from_iterable(parts))
