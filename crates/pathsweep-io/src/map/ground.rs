//! How large a raster's cells are on the ground.

use pathsweep::Result;

use super::Georeference;
use crate::settings::misfit;

impl Georeference {
    /// The height and the width of a cell whose centre is `row` rows below the first edge.
    pub(super) fn size_at(&self, row: f64) -> Result<(f64, f64)> {
        let refuse = |cause: &'static str| misfit(cause).advise("project the raster");
        let by_hand = "give the size of a cell as DY,DX";
        let (transform, stretched) =
            (self.transform, self.known_system().filter(|system| system.stretches_with_latitude()));
        match stretched {
            Some(system) if transform.is_upright() => {
                let centre = transform.point(row, self.shape.1 as f64 / 2.0);
                system.ground_size(centre, transform.cell_size())
            }
            Some(_) => Err(refuse("the map is turned, so the cells of a row differ in size")
                .point_to(by_hand, "spacing")),
            None if self.crs.is_geographic() || self.seems_in_degrees() => Err(misfit(
                "the map seems to be in degrees, but its coordinate system is not known",
            )
            .suggest("name it", "crs", "EPSG:4326")
            .point_to(by_hand, "spacing")),
            None if transform.is_rectangular() => Ok(transform.cell_size()),
            None => Err(refuse("the map's cells are sheared, so a diagonal has no one length")
                .point_to(by_hand, "spacing")),
        }
    }

    /// Whether a map that states no system looks as if it is in degrees: its cells are tiny, and
    /// its extent is within the range of longitudes and latitudes.
    fn seems_in_degrees(&self) -> bool {
        let ([west, east, south, north], (height, width)) =
            (self.extent(), self.transform.cell_size());
        let is_on_globe = west >= -181.0 && east <= 361.0 && south >= -91.0 && north <= 91.0;
        self.crs.is_unstated() && is_on_globe && height.max(width) < 0.1
    }
}
