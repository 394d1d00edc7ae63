"""The exact best path through a grid of numbers, under rules that you state.

>>> import numpy as np
>>> import pathsweep as ps
>>> ps.solve(np.array([[1, 3, 5], [4, 1, 2], [6, 3, 1]]), "dtw")
Best(score=3, path=[(0, 0), (1, 1), (2, 2)])
"""

import importlib
import typing

from . import _native
from ._errors import InputError, NoPathError
from ._native import Best, solve, solve_both, table

__version__: str = _native.VERSION
__all__ = [
    "Best",
    "InputError",
    "NoPathError",
    "Pairwise",
    "Rules",
    "maximum_path",
    "pairwise",
    "ridges",
    "solve",
    "solve_batch",
    "solve_both",
    "table",
]

if typing.TYPE_CHECKING:
    from ._align import maximum_path
    from ._batch import solve_batch
    from ._pairwise import Pairwise, pairwise
    from ._ridges import ridges
    from ._rules import Rules
else:
    # These load on first use, so that the command starts without NumPy.
    _HOMES = {
        "Pairwise": "._pairwise",
        "Rules": "._rules",
        "maximum_path": "._align",
        "pairwise": "._pairwise",
        "ridges": "._ridges",
        "solve_batch": "._batch",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(_HOMES[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
