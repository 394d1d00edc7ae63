from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self, Unpack, disjoint_base

from ._types import Array, GridInput, Keywords, RuleKeywords

__all__ = [
    "VERSION",
    "Best",
    "Pairwise",
    "Rules",
    "mark_paths",
    "run_command",
    "solve",
    "solve_both",
    "solve_items",
    "table",
]

VERSION: str

@final
class Best:
    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(cls, score: int | float, path: NDArray[np.int64] | None) -> Self: ...
    @property
    def score(self) -> int | float: ...
    # It is None only under `path=False`; `Any` spares every other caller a check.
    @property
    def path(self) -> NDArray[np.int64] | Any: ...
    def plot(self, grid: GridInput, ax: Any = None, **style: Any) -> Any: ...
    def __eq__(self, other: object, /) -> bool: ...

@disjoint_base
class Pairwise:
    def __new__(cls, x: Array, y: Array, metric: str) -> Self: ...
    @property
    def shape(self) -> tuple[int, int]: ...

@disjoint_base
class Rules:
    def __new__(cls, preset: str | Rules | None = None, **rules: Unpack[RuleKeywords]) -> Self: ...
    @property
    def _goal(self) -> str: ...
    @property
    def _ragged(self) -> bool: ...
    @property
    def _transposed(self) -> bool: ...
    @property
    def _blocked(self) -> int | float | str | None: ...
    @property
    def _walls(self) -> Any: ...

def solve(
    grid: GridInput, preset: str | Rules | None = None, **keywords: Unpack[Keywords]
) -> Best: ...
def solve_both(
    grid: GridInput, preset: str | Rules | None = None, **keywords: Unpack[Keywords]
) -> tuple[Best, Best]: ...
def table(
    grid: GridInput, preset: str | Rules | None = None, **keywords: Unpack[Keywords]
) -> Array: ...
def solve_items(
    items: Sequence[tuple[Any, Any]],
    preset: str | Rules | None,
    keywords: Mapping[str, Any],
    keep_going: bool,
    first: int,
) -> list[Any]: ...
def mark_paths(
    items: Sequence[tuple[Any, Any]],
    preset: str,
    keywords: Mapping[str, Any],
    pages: NDArray[np.uint8],
    cols: int,
    one: bytes,
) -> None: ...
def run_command(args: Sequence[str]) -> int: ...
