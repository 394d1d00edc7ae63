"""Letting a question take a raster. Any other grid passes straight through."""

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ._eager import COMPILER, eager
from ._errors import InputError

F = TypeVar("F", bound=Callable[..., Any])

# The types of grid that have been seen to be no rasters.
_plain_types: set[type] = set()


def may_be_raster(value: object) -> bool:
    """Whether `value` is rasterio's or xarray's. Neither is imported to find out."""
    return type(value).__module__.startswith(("rasterio", "xarray"))


def is_raster(value: Any) -> bool:
    """Whether `value` is a rasterio dataset or band, or an array that rioxarray has placed."""
    if not may_be_raster(value):
        return False
    if type(value).__module__.startswith("rasterio"):
        return hasattr(value, "read") or hasattr(value, "ds")
    described = {**getattr(value, "attrs", {}), **getattr(value, "encoding", {})}
    has_map = "spatial_ref" in getattr(value, "coords", ()) or "grid_mapping" in described
    return has_map and hasattr(value, "dtype")


def refuse_raster(value: object, name: str) -> None:
    """Refuses a raster where its map, its scale and its no-data would be lost."""
    if is_raster(value):
        raise InputError(
            f"{name} is a raster, whose map, scale and no-data would be lost here; give it "
            "straight to a call such as `solve`, on a raster, or else give its cells as an array"
        )


def on_map(function: F) -> F:
    """`function`, made `eager`, whose first argument may also be rasterio's or rioxarray's."""

    @eager
    @functools.wraps(function)
    def anywhere(grid: Any, *args: Any, **keywords: Any) -> Any:
        if not may_be_raster(grid):
            _plain_types.add(type(grid))
            return function(grid, *args, **keywords)
        from ._maps import ask

        return ask(function, grid, args, keywords)

    @functools.wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        # On a small grid each further call would show in the time.
        if args and type(args[0]) in _plain_types and COMPILER not in sys.modules:
            return function(*args, **keywords)
        return anywhere(*args, **keywords)

    return cast(F, call)
