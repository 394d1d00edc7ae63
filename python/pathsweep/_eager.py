"""Keeping `torch.compile` out of this package."""

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

COMPILER = "torch._dynamo"


def eager(function: F) -> F:
    """`function`, which runs as it is written even inside `torch.compile`.

    The compiler would otherwise trace our NumPy calls as PyTorch's, and pass stand-ins for the
    arrays to native code. PyTorch is never imported for this: if its compiler is not loaded yet,
    nothing is being compiled.
    """
    disabled: Any = None

    @functools.wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        nonlocal disabled
        if COMPILER not in sys.modules:
            return function(*args, **keywords)
        if disabled is None:
            disabled = sys.modules["torch"].compiler.disable(function)
        return disabled(*args, **keywords)

    return cast(F, call)
