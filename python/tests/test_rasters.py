"""Rasters and shapes, and the questions about several sites."""

import pickle

import geopandas
import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import shapely
from rasterio.transform import Affine

import pathsweep as ps

UTM = Affine(30, 0, 320_000, 0, -20, 4_160_000)
STORED = np.random.default_rng(1).integers(1, 30, (18, 20)).astype("i2")
STORED[2:16, 9] = -9999
CELLS = np.ma.masked_equal(STORED, -9999) * 0.5 + 1
PLAIN = {"spacing": (20, 30)}


def save(path, cells=STORED, transform=UTM, crs="EPSG:32652"):
    with rasterio.open(
        path, "w", "GTiff", *cells.shape[::-1], 1, crs, transform, "int16", -9999
    ) as out:
        out.write(cells, 1)
        out.scales, out.offsets = [0.5], [1]
    return path


def centre(row, col):
    return shapely.Point(320_015 + 30 * col, 4_159_990 - 20 * row)


@pytest.fixture(params=["dataset", {}, {"masked": True}, {"mask_and_scale": True}], ids=str)
def land(request, tmp_path):
    path = save(tmp_path / "land.tif")
    is_dataset = request.param == "dataset"
    with (
        rasterio.open(path) if is_dataset else rioxarray.open_rasterio(path, **request.param) as it
    ):
        yield it


def test_a_raster_brings_its_no_data_scale_and_map(land):
    lon, lat = pyproj.Transformer.from_crs(32652, 4326, always_xy=True).transform(
        *centre(8, 17).coords[0]
    )
    best = ps.solve(land, "terrain", spacing="map", start=centre(8, 1), end=f"@{lon}E,{lat}N")
    assert best == ps.solve(CELLS, "terrain", start=(8, 1), end=(8, 17), **PLAIN)
    line = shapely.LineString([centre(*cell) for cell in best.path])
    assert shapely.geometry.shape(pickle.loads(pickle.dumps(best))).equals_exact(line, 1e-6)
    assert ps.verify(land, best.path, "terrain", start=(8, 1), end=(8, 17)).is_best

    table = ps.table(land, ps.Rules("terrain", spacing="map", start="@320045,4159830"))
    assert np.array_equal(table, ps.table(CELLS, "terrain", start=(8, 1), **PLAIN))
    assert (table.rio.crs, table.rio.transform(), table.rio.nodata) == ("EPSG:32652", UTM, np.inf)


def test_a_frame_of_sites_is_reprojected_and_keeps_its_order(land):
    block = centre(15, 2).buffer(31, cap_style="square")
    sites = geopandas.GeoDataFrame(geometry=[centre(3, 17), block], crs=32652).to_crs(4326)
    cells = [(3, 17), [(row, col) for row in (14, 15, 16) for col in (1, 2, 3)]]
    rules = {"preset": "terrain", "spacing": "map"}
    origins = ps.origins(land, start=sites, **rules)
    assert np.array_equal(origins, ps.origins(CELLS, "terrain", start=cells, **PLAIN))
    assert (origins.rio.nodata, origins[3, 17], origins[17, 0], origins[5, 9]) == (-1, 0, 1, -1)
    assert ps.paths(land, end=sites, **rules) == ps.paths(CELLS, "terrain", end=cells, **PLAIN)
    scores = ps.matrix(land, start=sites, end=sites, **rules)
    assert scores[0, 1] == ps.solve(CELLS, "terrain", start=cells[0], end=cells[1], **PLAIN).score


def test_shapes_make_walls_and_a_start_on_one_is_refused(land):
    fence = shapely.LineString([centre(-3, 9), centre(30, 9)])
    assert ps.paths(land, "terrain", blocked=fence, end=[(0, 8), (0, 10)])[1] is None
    with pytest.raises(ps.InputError, match="`start` number 1 lies on a wall"):
        ps.table(land, "terrain", start=[centre(0, 0), centre(5, 9)])
    with pytest.raises(ps.InputError, match="off the map"):
        ps.solve(land, "terrain", end=centre(99, 0))


def test_a_second_raster_is_read_as_the_first_is_and_must_lie_on_it(land, tmp_path):
    with rasterio.open(save(tmp_path / "same.tif")) as same:
        assert ps.solve(land, penalties=same) == ps.solve(CELLS, penalties=[CELLS])
        friction = {"cost": "friction[row, col]"}
        assert ps.solve(land, let={"friction": same}, **friction) == ps.solve(CELLS)
    moved = save(tmp_path / "moved.tif", transform=Affine(30, 0, 320_030, 0, -20, 4_160_000))
    with rasterio.open(moved) as other, pytest.raises(ps.InputError, match="another map"):
        ps.solve(land, penalties=other)


def test_a_slice_with_a_step_has_larger_cells(tmp_path):
    with rioxarray.open_rasterio(save(tmp_path / "land.tif")) as land:
        coarse = ps.solve(land[0, ::2, ::2], "terrain", spacing="map")
    assert coarse.score == pytest.approx(
        ps.solve(CELLS[::2, ::2], "terrain", spacing=(40, 60)).score
    )


def test_a_matrix_is_infinite_where_there_is_no_path():
    sites = {"start": [(0, 0), (0, 1)], "end": [(0, 0), (0, 1)]}
    assert ps.matrix([[5, 7]], "dtw", **sites).tolist() == [[5, 12], [np.inf, 7]]
    assert ps.matrix([[5, 2**60 + 1]], "dtw", goal="max", **sites)[1].tolist() == [
        -np.inf,
        2**60 + 1,
    ]


def test_each_true_cell_of_a_mask_is_a_site():
    grid = np.ones((1, 4))
    assert ps.origins(grid, "maze", start=np.array([[1, 0, 0, 1]], bool)).tolist() == [[0, 0, 1, 1]]
    assert [best.score for best in ps.paths(grid, "maze", end=(0, 2))] == [3]
    with pytest.raises(ps.InputError, match="shape"):
        ps.origins(grid, "maze", start=np.ones((1, 3), bool))


def test_web_mercator_is_a_sphere(tmp_path):
    x, y = pyproj.Transformer.from_crs(4326, 3857, always_xy=True).transform(9, 62.5)
    path = save(
        tmp_path / "m.tif", transform=Affine(30, 0, x - 45, 0, -30, y + 75), crs="EPSG:3857"
    )
    with rasterio.open(path) as land:
        assert ps.solve(land, "terrain", start="@9E,62.5N").path[0].tolist() == [2, 1]


def test_what_is_computed_from_a_raster_is_not_scaled_again(tmp_path):
    land = rioxarray.open_rasterio(save(tmp_path / "land.tif"))
    for key in ("start", "blocked"):
        assert ps.solve(land, "terrain", **{key: land == 20}).score == pytest.approx(
            ps.solve(land, "terrain", **{key: STORED == 20}).score
        )
    with pytest.raises(ps.InputError, match="mask_and_scale"):
        ps.solve(land * 0.5 + 1, "terrain")


def test_a_raster_is_refused_where_its_map_would_be_lost(tmp_path):
    land = rioxarray.open_rasterio(save(tmp_path / "land.tif"))
    for call in [
        lambda: ps.Rules("walk", let={"f": land[0]}, cost="f[row, col]"),
        lambda: ps.solve(np.ones(STORED.shape), "walk", penalties=[land[0]]),
        lambda: ps.solve_batch([land[0]], "walk"),
        lambda: ps.solve_batch(land, "walk"),
    ]:
        with pytest.raises(ps.InputError, match="is a raster"):
            call()


def test_shapes_may_be_none_or_bare_or_off_the_map(tmp_path):
    sites = geopandas.GeoSeries([shapely.Point(UTM @ (3.5, 1.5))], crs=32652).to_crs(4326)
    with rasterio.open(save(tmp_path / "land.tif")) as land:
        whole = ps.solve(land, "terrain").score
        assert ps.solve(land, "terrain", blocked=sites.iloc[:0]).score == whole
        assert ps.solve(land, "terrain", start=sites.values).path[0].tolist() == [1, 3]
        assert ps.solve(land, "terrain", blocked=sites.translate(1, 1)).score == whole
        with pytest.raises(ps.InputError, match="nothing in `blocked` lies on the grid"):
            ps.solve(land, "terrain", blocked=sites[0])


def test_one_array_of_penalties_serves_every_move():
    heights, friction = np.zeros((8, 8)), np.arange(64.0).reshape(8, 8)
    alone = ps.solve(heights, "walk", penalties=friction)
    assert alone == ps.solve(heights, "walk", penalties=[friction] * 8)
