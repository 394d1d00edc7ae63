"""Coordinate systems, in each form that a file may state them, against pyproj."""

from pathlib import Path

import numpy as np
import pyproj
import pytest
from rasterio.transform import Affine
from rasters import features, save, solve

# Each system, a longitude and latitude in it, and the metres by which it may differ from pyproj,
# which may choose another shift of an old datum.
SYSTEMS = {
    "EPSG:32652": (127, 37.5, 0.001),
    "EPSG:32733": (15, -20, 0.001),
    "EPSG:5179": (127, 37.5, 0.001),
    "EPSG:3857": (25, 60, 0.001),
    "EPSG:3395": (25, 60, 0.001),
    "EPSG:3035": (5, 50, 0.001),
    "EPSG:5070": (-100, 40, 2),
    "EPSG:2263": (-74, 40.7, 2),
    "EPSG:2154": (2, 47, 0.001),
    "EPSG:3031": (60, -75, 0.001),
    "EPSG:3413": (-40, 72, 0.001),
    "EPSG:5174": (127, 37, 2),
    "EPSG:27700": (-1.5, 53, 2),
    "EPSG:28992": (5.3, 52, 2),
    "EPSG:2056": (8, 47, 2),
    "EPSG:2100": (23.7, 38, 2),
    "EPSG:31467": (9, 50, 3),
    "EPSG:26715": (-93, 40, 20),
    "EPSG:4269": (-100, 40, 2),
    "EPSG:4277": (-1.5, 53, 2),
    "EPSG:7405": (-1.5, 53, 2),
    "EPSG:32652+5773": (127, 37.5, 0.001),
    "+proj=tmerc +lat_0=38 +lon_0=127.3 +k=0.9999 +x_0=2e5 +ellps=GRS80 +units=ft": (
        127,
        37,
        0.001,
    ),
    "+proj=lcc +lat_1=30 +lat_2=60 +lat_0=40 +lon_0=10 +x_0=5 +datum=WGS84": (12, 50, 0.001),
    "+proj=lcc +lat_1=45 +lat_0=45 +lon_0=10 +k_0=0.999 +datum=WGS84": (12, 50, 0.001),
    "+proj=aea +lat_1=20 +lat_2=50 +lat_0=30 +lon_0=100 +datum=WGS84": (90, 40, 0.001),
    "+proj=stere +lat_0=-90 +lat_ts=-65 +lon_0=20 +datum=WGS84": (50, -70, 0.001),
    "+proj=stere +lat_0=90 +k=0.98 +lon_0=20 +datum=WGS84": (50, 70, 0.001),
    "+proj=merc +lat_ts=40 +lon_0=20 +datum=WGS84": (50, 30, 0.001),
    "+proj=sinu +R=6371007.181": (50, 30, 0.001),
    "+proj=utm +zone=33 +ellps=intl +towgs84=-87,-98,-121": (15, 45, 0.01),
}


@pytest.mark.parametrize("form", ["keys", "WKT1_ESRI", "WKT1_GDAL", "WKT2_2019"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_longitude_and_latitude_goes_there_and_back(system, form):
    crs, (lon, lat, metres) = pyproj.CRS(system), SYSTEMS[system]
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
    size = 0.001 if crs.is_geographic else 100
    transform = Affine(size, 0, x - 2.5 * size, 0, -size, y + 1.5 * size)
    if form == "keys":
        save(np.ones((3, 4), "u1"), crs=system, transform=transform)
    elif crs.is_bound and form != "WKT1_GDAL":
        pytest.skip("a shift is read only from keys and from TOWGS84")
    else:
        save(np.ones((3, 4), "u1"), crs=None, transform=transform, driver="AAIGrid")
        Path("land.prj").write_text(crs.to_wkt(form))
    answer = solve(f"land.tif --start @{lon}E,{lat}N --end any --path --geojson at.json")
    assert answer.stdout == "1\n1 2\n"
    found = features("at.json")[0]["geometry"]["coordinates"][0]
    assert pyproj.Geod(ellps="WGS84").inv(lon, lat, *found)[2] < metres
    assert "WGS 84" not in answer.stderr


@pytest.mark.parametrize(
    ("system", "north", "size", "cause"),
    [("EPSG:26715", 4.4e6, 10, "more than a cell"), ("EPSG:26706", 7e6, 100, "hundreds of metres")],
)
def test_a_rough_shift_of_datum_is_refused_where_it_could_miss_the_cell(system, north, size, cause):
    save(np.ones((3, 4), "u1"), crs=system, transform=Affine(size, 0, 5e5, 0, -size, north))
    assert cause in solve("land.tif --geojson out.json", 2).stderr
    assert solve("land.tif").stdout == "3\n"


def test_a_system_that_cannot_be_read_is_not_taken_for_none():
    save(np.ones((3, 4), "u1"), crs=None, driver="AAIGrid")
    assert "names no coordinate system" in solve("land.tif --gpx out.gpx", 2).stderr
    for text in ['PROJCS["cut off",GEOGCS[', "A[" * 16_000]:
        Path("land.prj").write_text(text)
        assert "cannot be read" in solve("land.tif --gpx out.gpx", 2).stderr
    solve("land.tif --gpx out.gpx --crs EPSG:32652")


def test_crs_names_a_system_and_never_changes_one():
    save(np.ones((3, 4), "u1"))
    solve("land.tif --crs epsg:32652")
    assert "EPSG:32652" in solve("land.tif --crs EPSG:3857", 2).stderr
    assert "cannot be read" in solve("land.tif --crs EPSG:1", 2).stderr
    assert "write @127E,37.57N" not in solve("land.tif --start @127,37.57", 2).stderr
    assert "write @126.9624E,37.5693N" in solve("land.tif --start @37.5693,126.9624", 2).stderr


def test_a_datum_whose_shift_is_not_known_has_no_longitudes():
    save(np.ones((3, 4), "u1"), crs="EPSG:2382")
    solve("land.tif --preset terrain --spacing map")
    assert "hundreds of metres" in solve("land.tif --geojson out.json", 2).stderr


def test_web_mercator_runs_on_past_the_antimeridian():
    save(
        np.ones((3, 4), "u1"), crs="EPSG:3857", transform=Affine(1e3, 0, 20_035_500, 0, -1e3, 1500)
    )
    assert solve("land.tif --start @179.985W,0N --end any --path").stdout == "1\n1 3\n"
