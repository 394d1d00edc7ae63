"""Starts, ends and walls from files, against GDAL's rasterising."""

import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pyproj
import pytest
import rasterio
import shapely
from rasterio.features import rasterize
from rasterio.transform import Affine
from rasters import COST, UPRIGHT, UTM, features, open_cells, save, save_features, solve
from shapely.geometry import LineString, Point, Polygon

TO_DEGREES = pyproj.Transformer.from_crs(UTM, 4326, always_xy=True).transform


def centre(row, col):
    return UPRIGHT @ (col + 0.5, row + 0.5)


def in_degrees(shape):
    return shapely.transform(shape, TO_DEGREES, interleaved=False)


@pytest.mark.parametrize("seed", range(8))
def test_lines_and_polygons_cover_the_cells_that_gdal_burns(seed):
    save(np.ones((30, 40), "u1"))
    random = np.random.default_rng(seed)
    points = [UPRIGHT @ tuple(at) for at in random.uniform(-8, 48, (9, 2))]
    hull = shapely.MultiPoint(points[:6]).convex_hull
    polygon, line = hull - hull.centroid.buffer(70), LineString(points[6:])
    burnt = rasterize([polygon], (30, 40), transform=UPRIGHT)
    burnt |= rasterize([line], (30, 40), transform=UPRIGHT, all_touched=True)
    named = {"crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32652"}}}
    for change, members in [(in_degrees, {}), (lambda it: it, named), (lambda it: it, {})]:
        save_features("walls.geojson", {1: change(polygon), 2: change(line)}, **members)
        assert (open_cells("--blocked walls.geojson").mask == burnt).all()


def test_a_route_joins_two_polygons_and_carries_their_ids():
    save(np.ones((11, 14), "u1"))
    lake = Polygon([UPRIGHT @ at for at in [(0, 0), (3, 0), (3, 3), (0, 3)]])
    pond = Point(UPRIGHT @ (9.2, 1.2)).buffer(1)
    save_features("from.geojson", {'a "lake" <&>': in_degrees(lake)})
    save_features("to.geojson", {"far": in_degrees(Point(centre(10, 13))), 7: in_degrees(pond)})
    ends = "--start from.geojson --end to.geojson"
    answer = solve(f"land.tif --preset terrain --spacing map {ends} --geojson a.json --gpx a.gpx")
    assert answer.stdout == "210.0\n"
    properties = features("a.json")[0]["properties"]
    assert (properties["start"], properties["end"]) == ('a "lake" <&>', 7)
    assert ElementTree.parse("a.gpx").find(".//{*}name").text == 'a "lake" <&> to 7'
    assert "an input" in solve(f"land.tif {ends} --geojson to.geojson", 2).stderr
    assert "single cells" in solve("land.tif --via from.geojson", 2).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_of_points_has_named_columns(encoding):
    save(np.ones((11, 14), "u1"))
    (x, y), (lon, lat) = centre(4, 5), TO_DEGREES(*centre(4, 5))
    for text in [
        f'Name,Latitude,Longitude\r\n"mill, old",{lat},{lon}\r\n\r\n',
        f'X;Y;id\n{x};{y};"mill! old"\n'.replace(".", ",").replace("!", ","),
        "Our sites\nrow\tcol\tname\n  \n4\t5\tmill, old",
    ]:
        Path("sites.csv").write_text(text, encoding)
        answer = solve("land.tif --start sites.csv --end any --path --geojson a.json")
        assert answer.stdout == "1\n4 5\n"
        assert features("a.json")[0]["properties"]["start"] == "mill, old"
    for text, cause in [
        ("x,y\n1,2\n", "off the map"),
        ("x,y\n1,two\n", "line 2"),
        ("x,y\n1,5,2\n", "3 fields"),
        ("x,y\n", "no places"),
        (f"{x},{y}\n", "lon,lat"),
    ]:
        Path("sites.csv").write_text(text, encoding)
        assert cause in solve("land.tif --start sites.csv", 2).stderr


def test_a_mask_serves_a_grid_in_either_order():
    mask = np.zeros(COST.shape, bool)
    mask[:9, 3] = True
    rules = "--preset maze --blocked -9999 --path"
    np.save("walled.npy", np.where(mask, -9999, COST))
    for grid, walls in ["CF", "FC", "FF"]:
        np.save("grid.npy", np.asarray(COST, order=grid))
        np.save("mask.npy", np.asarray(mask, order=walls))
        assert (
            solve(f"grid.npy {rules} --blocked mask.npy").stdout
            == solve(f"walled.npy {rules}").stdout
        )


def test_a_start_on_a_wall_is_refused_by_name():
    save(COST, nodata=-9999)
    points = {"dry": Point(centre(0, 0)), "wet": Point(centre(3, 6))}
    save_features("homes.geojson", points)
    assert '"wet" in homes.geojson' in solve("land.tif --start homes.geojson", 2).stderr
    x, y = centre(1, 1)
    error = solve(f"land.tif --start 0,0 --start @{x},{y} --blocked {COST[1, 1]}", 2).stderr
    assert f"@{x:.0f},{y:.0f} lies on a wall" in error
    solve("land.tif --start 0,0 --start 3,6")


def test_a_route_between_two_walls_gets_a_note():
    save(np.array([[1, 0, 1], [0, 1, 1]], "u1"), nodata=0)
    assert "--no-corner-cut" in solve("land.tif --preset terrain").stderr
    assert "--no-corner-cut" not in solve("land.tif --preset terrain --start 0,2 --end 1,1").stderr


def test_a_presets_end_out_of_reach_does_not_fail_a_table():
    save(np.array([[1, 1, 0]], "u1"), nodata=0)
    assert json.loads(solve("land.tif --preset terrain --table t.csv --json").stdout)["cols"] == 3
    assert Path("t.csv").read_text() == "0.0,1.0,inf\n"
    solve("land.tif --preset terrain --table t.csv --end 0,2", 1)


def test_service_areas_and_routes_keep_the_order_and_the_ids_of_their_sites():
    save(np.ones((3, 9), "u1"))
    marks = np.zeros((3, 9), "u1")
    marks[:, 0], marks[1, 8] = 40, 7
    save(marks, "marks.tif")
    rules = "land.tif --preset terrain --start marks.tif --max-score 2"
    solve(f"{rules} --origins areas.tif")
    with rasterio.open("areas.tif") as areas:
        assert areas.read(1, masked=True)[1].tolist() == [1, 1, 1, None, None, None, 0, 0, 0]
    homes = {"b": Point(centre(1, 7)), "far": Point(centre(1, 4)), "a": Point(centre(0, 2))}
    save_features("homes.geojson", homes)
    assert (
        solve(f"{rules} --end homes.geojson --each end --geojson a.json").stdout
        == "1.0\ninf\n2.0\n"
    )
    routes = [line["properties"] for line in features("a.json")]
    assert [(route["start"], route["end"]) for route in routes] == [(7, "b"), (40, "a")]
    assert solve(f"{rules} --end homes.geojson --each pair").stdout == "1.0,inf,inf\ninf,inf,2.0\n"
    assert "same file" in solve(f"{rules} --origins a.csv --table ./a.csv", 2).stderr


def test_each_patch_of_a_mask_is_a_site():
    np.save("grid.npy", np.ones((3, 6)))
    np.save("mask.npy", [[1, 0, 1, 0, 0, 1], [1, 0, 1, 0, 0, 0], [0, 1, 0, 0, 1, 0]])
    solve("grid.npy --moves king --end any --start mask.npy --origins from.npy")
    assert np.load("from.npy")[np.load("mask.npy") > 0].tolist() == [0, 0, 1, 0, 0, 0, 2]


@pytest.mark.parametrize("system", ["urn:ogc:def:crs:OGC:1.3:CRS84", "EPSG:4269", None])
def test_a_polygon_across_the_antimeridian_keeps_its_inside(system):
    save(np.ones((2, 10), "u1"), crs="EPSG:4326", transform=Affine(0.01, 0, 179.95, 0, -0.01, 52))
    members = {"crs": {"type": "name", "properties": {"name": system}}} if system else {}
    save_features("lake.geojson", {1: shapely.box(179.98, 51.9, 180.02, 52.1)}, **members)
    walls = open_cells("--blocked lake.geojson").mask
    assert np.flatnonzero(walls[0]).tolist() == [3, 4, 5, 6]


def test_a_long_line_follows_its_parallel():
    save(np.ones((60, 200), "u1"), transform=Affine(1000, 0, 400_000, 0, -1000, 6_020_000))
    save_features("line.geojson", {1: LineString([(124, 54), (134, 54)])})
    north = pyproj.Transformer.from_crs(4326, UTM, always_xy=True).transform(129, 54)[1]
    walls = open_cells("--blocked line.geojson").mask
    assert np.flatnonzero(walls[:, 100]).tolist() == [int((6_020_000 - north) // 1000)]


def test_walls_that_all_miss_the_map_are_refused_unless_their_system_is_known():
    save(np.ones((3, 4), "u1"))
    Path("far.json").write_text('{"type": "Point", "coordinates": [10, 10]}')
    assert solve("land.tif --blocked far.json").stdout == "3\n"
    Path("far.json").write_text('{"type": "Point", "coordinates": [37.5, 127]}')
    Path("far.csv").write_text("x,y\n127,37.5\n")
    for name in ["far.json", "far.csv"]:
        assert "names no coordinate system" in solve(f"land.tif --blocked {name}", 2).stderr
