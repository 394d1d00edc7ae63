"""The types of arguments."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypedDict

from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from ._native import Pairwise


class Store(Protocol):
    """An array that is read a slice at a time."""

    @property
    def shape(self) -> Sequence[int]: ...
    def __getitem__(self, index: Any, /) -> Any: ...


class Tensor(Protocol):
    """An array that offers DLPack."""

    def __dlpack__(self) -> Any: ...


Array: TypeAlias = NDArray[Any]
ArrayInput: TypeAlias = "ArrayLike | Store | Tensor | Sequence[Sequence[Any]]"
GridInput: TypeAlias = "ArrayInput | Pairwise"
Pair: TypeAlias = Sequence[int] | Array
Limit: TypeAlias = int | Literal["any"]
Metric: TypeAlias = Literal["euclidean", "sqeuclidean", "cityblock", "cosine"]
Sum: TypeAlias = Literal["f64", "f32"]


class RuleKeywords(TypedDict, total=False):
    """The rules. None leaves a rule as the preset has it."""

    goal: Literal["min", "max", "both"] | None
    moves: str | Pair | Iterable[str | Pair] | None
    weights: Iterable[float] | None
    penalties: Iterable[float] | None
    reach: Limit | None
    shift_penalty: float | None
    shift_power: int | None
    must_shift: bool | None
    start: str | Pair | None
    end: str | Pair | None
    max_run: Limit | Iterable[Limit | None] | None
    min_run: int | Iterable[int] | None
    no_reverse: bool | None
    wrap: bool | None
    closed: bool | None
    band: int | None
    bounds: Iterable[Pair] | None
    via: Pair | Iterable[Pair] | None
    skip_start: bool | None
    ragged: bool | None
    blocked: "float | str | ArrayInput | None"
    transpose: bool | None


class Keywords(RuleKeywords, total=False):
    """The rules, and how to solve."""

    path: bool | None
    sum: Sum | None
    memory: int | str | None
    threads: int | None
    engine: Literal["auto", "table", "exhaustive"] | None
    progress: bool | None
