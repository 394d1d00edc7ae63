"""The distances between two series, as a grid that is never stored."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _native
from ._arrays import convert, load, split_mask
from ._errors import InputError
from ._types import Array, ArrayInput, Metric

if TYPE_CHECKING:
    from typing_extensions import Self


class Pairwise(_native.Pairwise):
    """What `pairwise` returns: a grid whose cells are computed as a solve needs them."""

    __module__ = "pathsweep"
    __slots__ = ("_arguments",)
    _arguments: tuple[Array, Array, Metric]

    def __new__(cls, x: ArrayInput, y: ArrayInput, metric: Metric = "euclidean") -> Self:
        arguments = _series(x, "x"), _series(y, "y"), metric
        self = super().__new__(cls, *arguments)
        self._arguments = arguments
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Pairwise, self._arguments

    def __repr__(self) -> str:
        return f"Pairwise(shape={self.shape}, metric={self._arguments[2]!r})"


def pairwise(x: ArrayInput, y: ArrayInput, metric: Metric = "euclidean") -> Pairwise:
    """The grid whose cell `(i, j)` is the distance from `x[i]` to `y[j]`, in float64.

    Each series is `(n,)` or `(n, features)`. `metric` is "euclidean", "sqeuclidean", "cityblock"
    or "cosine". The grid is never stored, and with a `band` only the cells near it are computed.

    >>> ps.solve(ps.pairwise([0, 1, 2], [0, 0, 1, 2.5]), "dtw")
    Best(score=0.5, path=[(0, 0), (0, 1), (1, 2), (2, 3)])
    """
    return Pairwise(x, y, metric)


def _series(source: ArrayInput, name: str) -> Array:
    """A copy of `source` as (samples, features), so that a pickle holds what was given."""
    series, mask = split_mask(load(source))
    if series.ndim not in (1, 2):
        raise InputError(f"{name} has shape {series.shape}; give (samples,) or (samples, features)")
    if mask is not None and mask.any():
        raise InputError(f"{name} has masked samples; fill them in, or drop them")
    return convert((series if series.ndim == 2 else series[:, None]).copy(), name)
