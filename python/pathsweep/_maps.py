"""Putting a question on a raster: its places become cells, and its answer goes back on the map."""

from __future__ import annotations

import inspect
import json
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import _native, _rasters
from ._errors import InputError
from ._on_map import may_be_raster
from ._rasters import Raster, ma
from ._sites import Cells, split
from ._types import Array


class Route(_native.Best):
    """A `Best` on a map. Its `__geo_interface__` is a line through the centres of its cells."""

    _centres: Array | None

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        if self._centres is None:
            raise AttributeError("only the score was found; leave out `path=False`")
        # A line needs two points, so a path of one cell has its centre twice.
        points = [tuple(point) for point in self._centres.tolist()]
        return {"type": "LineString", "coordinates": points * 2 if len(points) == 1 else points}

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), self.__dict__


def ask(
    function: Callable[..., Any], grid: Any, args: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    """Calls `function` on the cells of `grid`, if that is a raster."""
    raster = _rasters.read(grid)
    if raster is None:
        return function(grid, *args, **keywords)
    if (where := raster.map) is None:
        return function(raster.cells, *args, **keywords)

    name, scene = function.__name__, Scene(raster, where)
    preset = inspect.signature(function).bind(grid, *args, **keywords).arguments.get("preset")
    stated = {key: value for key, value in keywords.items() if value is not None}
    for key in ("start", "end", "via", "blocked"):
        rules: Any = preset
        while key not in stated and hasattr(rules, "_stated"):
            stated.update({key: rules._stated[key]} if key in rules._stated else {})
            rules = rules._preset
    if name == "solve_both":
        stated.setdefault("goal", "both")
    laid = scene.lay(stated)
    answer = function(scene.cells, *args, **laid, _map=where)
    if name == "origins":
        return raster.place(answer, -1)
    if name == "table":
        worst = -np.inf if np.isneginf(answer).any() else np.inf
        return raster.place(answer, answer.fill_value if ma.isMaskedArray(answer) else worst)
    if name in ("solve_both", "paths"):
        return type(answer)(best and scene.route(best) for best in answer)
    return scene.route(answer) if name == "solve" else answer


class Scene:
    """A raster, with the walls that shapes have added to it."""

    def __init__(self, raster: Raster, where: _native.Map) -> None:
        self.cells, self.raster, self.map = raster.cells, raster, where

    def lay(self, stated: dict[str, Any]) -> dict[str, Any]:
        """The keywords, with cells in place of points and shapes, and arrays for rasters."""
        laid = {key: _as_series(value) for key, value in stated.items()}
        if "blocked" in laid and self._block(laid["blocked"]):
            del laid["blocked"]
        if "penalties" in laid:
            given = laid["penalties"]
            each = given if isinstance(given, list | tuple) else [given]
            if any(may_be_raster(penalty) for penalty in each):
                laid["penalties"] = [self._values(penalty, "penalties") for penalty in each]
        if isinstance(laid.get("let"), Mapping):
            laid["let"] = {name: self._values(value, name) for name, value in laid["let"].items()}
        for key in {"start", "end", "via"} & laid.keys():
            sites = self._sites(laid[key], key)
            if key == "start" and len(sites) > 1:
                self._check_starts(sites, laid.get("blocked"))
            if key == "via" and any(isinstance(it, Cells) and len(it) > 1 for it in sites):
                raise InputError("`via` takes single cells; give points")
            laid[key] = _Sites(sites)
        return laid

    def route(self, best: _native.Best) -> Route:
        route = Route(best.score, best.path, best.states)
        route._centres = None
        if best.path is not None:
            width, skew, west, shear, height, north = self.raster.transform[:6]
            route._centres = (best.path + 0.5) @ [[skew, height], [width, shear]] + [west, north]
        return route

    def _values(self, value: Any, key: str) -> Any:
        """The cells of a second raster, which must lie on the first. Anything else is kept."""
        other = _rasters.read(value)
        if other is None:
            return value
        if (where := other.map) is not None:
            self.map.require_same(where, key)
        return other.cells

    def _mask(self, value: Any, key: str) -> Any:
        """The same, where a raster stands for its cells other than 0."""
        cells = self._values(value, key)
        return value if cells is value else ma.filled(np.abs(cells.astype(float)) > 0, False)

    def _can_place(self, shapes: Any) -> bool:
        return bool(getattr(shapes, "crs", None) and self.raster.crs)

    def _shapes(self, value: Any) -> list[tuple[Array, bool, Exception | None]]:
        if self._can_place(value):
            value = value.to_crs(self.raster.crs.to_wkt())
        # A frame's other columns need not be JSON.
        value = getattr(value, "geometry", value) if hasattr(value, "to_crs") else value
        # The box round no shapes is NaN, which JSON lacks.
        geometry = {**value.__geo_interface__, "bbox": None}
        return self.map.shapes(json.dumps(geometry, default=str))

    def _block(self, value: Any) -> bool:
        """Adds the walls of shapes or of a raster, and tells whether `value` was that."""
        each = value if isinstance(value, list | tuple) else [value]
        if each and all(hasattr(it, "__geo_interface__") for it in each):
            walls = np.zeros(self.cells.shape, bool)
            for it in each:
                for cells, _, _ in self._shapes(it):
                    walls[tuple(cells.T)] = True
            # Shapes of a known system may well lie elsewhere. Others are most likely in another.
            if not walls.any() and any(not self._can_place(it) and self._shapes(it) for it in each):
                raise InputError(
                    "nothing in `blocked` lies on the grid; give its shapes in the map's own "
                    "coordinates, or give both them and the raster a `crs`"
                )
        elif (walls := self._mask(value, "blocked")) is value:
            return False
        if walls.shape != self.cells.shape:
            raise InputError(f"`blocked` has shape {walls.shape}; give it the grid's")
        self.cells = ma.MaskedArray(ma.getdata(self.cells), ma.getmaskarray(self.cells) | walls)
        return True

    def _sites(self, value: Any, key: str) -> list[Any]:
        sites: list[Any] = []
        is_shape = hasattr(value, "__geo_interface__")
        for site in [value] if is_shape else split(self._mask(value, key), key, self.cells.shape):
            if isinstance(site, str) and site.lstrip().startswith("@"):
                sites.append(Cells([self.map.cell_at(site, key)], point=site))
            elif hasattr(site, "__geo_interface__"):
                for cells, is_point, miss in self._shapes(site):
                    if miss is not None:
                        raise InputError(f"`{key}` number {len(sites)}: {miss}")
                    sites.append(
                        Cells(cells.tolist(), f"number {len(sites)}" if is_point else None)
                    )
            else:
                sites.append(site)
        return sites

    def _check_starts(self, sites: list[Any], blocked: Any) -> None:
        """Refuses a point on a wall, which among other starts would be dropped unseen."""
        for site in sites:
            if isinstance(site, Cells) and site.point:
                cell = tuple(site[0])
                value = self.cells[cell]
                is_blocked = np.ndim(blocked) == 2 and np.asarray(blocked)[cell]
                is_blocked |= isinstance(blocked, int | float) and value == blocked
                if value is ma.masked or not np.isfinite(value) or is_blocked:
                    raise InputError(
                        f"`start` {site.point} lies on a wall, or where there is no data; "
                        "move it, or leave it out"
                    )


def _as_series(value: Any) -> Any:
    """GeoPandas' bare array of shapes has a system, but does not offer them as GeoJSON."""
    is_bare = hasattr(value, "to_crs") and not hasattr(value, "__geo_interface__")
    return sys.modules["geopandas"].GeoSeries(value) if is_bare else value


class _Sites(list[Any]):
    """All the places of some sites, for a question about the best of them, and each site apart."""

    def __init__(self, sites: list[Any]) -> None:
        super().__init__(
            it for site in sites for it in (site if isinstance(site, Cells) else [site])
        )
        self.sites = sites
