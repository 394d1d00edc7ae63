//! Rules, laid over one grid's map, with the places that files give them.

use std::path::Path;

use pathsweep::__private::{Message, afford, phrase};
use pathsweep::{Error, Map, Place, Result, Rules};
use serde_json::Value;

use super::{Feature, Places, Run, Source, tidy};
use crate::error::printable;
use crate::map::Georeference;
use crate::reader::Reader;
use crate::settings::misfit;

/// About how many bytes each cell of a start or an end takes, over all the copies that the rules
/// and a solve keep.
const PLACE_BYTES: u128 = 4 * size_of::<Place>() as u128;

/// One start or end: a place as it was written, or a feature of a file.
#[derive(Clone, Debug)]
pub struct Site {
    /// What the answers call the site: a text or a number.
    pub id: Value,
    /// The places that make up the site. Any point of a map has already been turned into its cell.
    pub places: Vec<Place>,
    /// What messages call the site, if it was given as a point.
    pub(super) point: Option<String>,
}

/// Rules that are ready to be solved on one grid, with what is needed to give the answers in the
/// terms of the grid's map.
pub struct Scene {
    /// The rules, with cells in place of points and files, and with the map's spacing.
    pub rules: Rules,
    /// Where the grid lies.
    pub map: Option<Georeference>,
    /// The sites of `start`, in the order given.
    pub starts: Vec<Site>,
    /// The sites of `end`, in the order given.
    pub ends: Vec<Site>,
    /// What the user should hear.
    pub notes: Vec<Message>,
    /// The cells that files make walls.
    pub(super) blocked: Vec<Run>,
    /// The name and the shape of each raster of places.
    pub(super) rasters: Vec<(String, (usize, usize))>,
}

impl Scene {
    /// Lays `rules` and `places` over a grid that lies on `map`. The `reader` opens rasters.
    ///
    /// # Errors
    /// If a file cannot be read, or a start or an end is not on the map.
    pub fn new(
        rules: &Rules,
        places: &Places,
        map: Option<Georeference>,
        reader: &Reader,
    ) -> Result<Self> {
        let (starts, ends, notes, blocked, rasters) = Default::default();
        let mut scene = Self { rules: rules.clone(), map, starts, ends, notes, blocked, rasters };
        let own = |places: &[Place]| places.iter().copied().map(Source::Place).collect::<Vec<_>>();
        let either =
            |given: &[Source], places| if given.is_empty() { own(places) } else { given.to_vec() };
        scene.starts = scene.read_sites("start", &either(&places.start, rules.starts()), reader)?;
        scene.ends = scene.read_sites("end", &either(&places.end, rules.ends()), reader)?;
        let via = scene.read_sites("via", &places.via, reader)?;
        for path in &places.blocked {
            scene.block(path, reader).map_err(in_key("blocked"))?;
        }

        let all =
            |sites: &[Site]| sites.iter().flat_map(|site| site.places.clone()).collect::<Vec<_>>();
        let mut keys = rules.to_builder();
        if !places.start.is_empty() {
            keys = keys.starts(all(&scene.starts));
        }
        if !places.end.is_empty() {
            keys = keys.ends(all(&scene.ends));
        }
        if !via.is_empty() {
            keys = keys.via(via.iter().map(Site::only_cell).collect::<Result<Vec<_>>>()?);
        }
        if places.files().next().is_some() {
            scene.rules = keys.build()?;
        }
        if let Some(map) = &scene.map {
            scene.rules = scene.rules.on_map(map)?;
        }
        Ok(scene)
    }

    /// The sites of `start` or of `end`, for a question that answers for each.
    ///
    /// # Errors
    /// If a formula picks them, and so they have no order.
    pub fn sites(&self, key: &'static str) -> Result<&[Site]> {
        let picked =
            self.rules.formulas().map(|it| if key == "start" { &it.starts } else { &it.ends });
        if picked.is_some_and(|formulas| !formulas.is_empty()) {
            let error = misfit("cells that `where` picks cannot be answered for one by one");
            return Err(in_key(key)(error.advise("list them").advise("give a mask")));
        }
        Ok(if key == "start" { &self.starts } else { &self.ends })
    }

    /// The id of the first of `sites` that holds `cell`, in a grid of `shape`.
    pub fn id_at(sites: &[Site], cell: (usize, usize), shape: (usize, usize)) -> Value {
        let index = |at: isize, count: usize| at.rem_euclid(count as isize) as usize;
        let holds = |place: &Place| matches!(*place, Place::Cell(row, col) if (index(row, shape.0), index(col, shape.1)) == cell);
        let mut others = sites.iter().filter(|site| !matches!(site.places[0], Place::Cell(..)));
        let only_other = others.next().filter(|_| others.next().is_none());
        let site = sites.iter().find(|site| site.places.iter().any(holds)).or(only_other);
        site.map_or(Value::Null, |site| site.id.clone())
    }

    fn read_sites(
        &mut self,
        key: &'static str,
        sources: &[Source],
        reader: &Reader,
    ) -> Result<Vec<Site>> {
        let mut sites = Vec::new();
        for source in sources {
            match source {
                Source::Place(place) => self.site(*place).map(|site| sites.push(site)),
                Source::File(path) => self.sites_in(path, reader).map(|found| sites.extend(found)),
            }
            .map_err(in_key(key))?;
        }
        Ok(sites)
    }

    fn site(&self, place: Place) -> Result<Site> {
        let id = place.to_string();
        Ok(match (place, &self.map) {
            (Place::Point(point), Some(map)) => {
                let (row, col) = map.cell_at(point)?;
                let places = vec![Place::Cell(row as isize, col as isize)];
                Site { id: id.clone().into(), places, point: Some(id) }
            }
            _ => Site { id: id.into(), places: vec![place], point: None },
        })
    }

    fn sites_in(&mut self, path: &Path, reader: &Reader) -> Result<Vec<Site>> {
        let (name, features) = self.features(path, reader)?;
        if features.is_empty() {
            return Err(misfit("it holds no places").advise("give a file with some").within(name));
        }
        let count =
            features.iter().flat_map(|it| &it.cells).map(|run| run.1.len() as u128).sum::<u128>();
        afford("holding these places", count * PLACE_BYTES, reader.budget())
            .map_err(|error| error.within(&name))?;
        let site = |Feature { id, cells, is_point, miss, .. }| {
            let called = printable(&format!("{id} in {name}"));
            if let Some(error) = miss {
                return Err(Error::within(error, called));
            }
            let cells = cells.into_iter().flat_map(|(row, cols)| {
                cols.map(move |col| Place::Cell(row as isize, col as isize))
            });
            Ok(Site { id, places: cells.collect(), point: is_point.then_some(called) })
        };
        features.into_iter().map(site).collect()
    }

    /// Makes walls of the features in a file. Walls may well reach past the raster, so features off
    /// it are no error. But if all miss it and the file names no system, they are most likely in
    /// another system, and are refused.
    fn block(&mut self, path: &Path, reader: &Reader) -> Result<()> {
        let (name, features) = self.features(path, reader)?;
        if features.iter().all(|feature| feature.cells.is_empty()) {
            if features.iter().any(|feature| feature.is_bare) {
                let cause = "nothing in it lies on the grid, and it names no coordinate system";
                let error = misfit(cause).advise("give it in the map's own coordinates");
                return Err(error.advise("in longitude and latitude").within(name));
            }
            let cause =
                phrase!("nothing in {name} lies on the grid, so it made no walls", name = name);
            self.notes.push(cause.into());
        }
        self.blocked.extend(features.into_iter().flat_map(|feature| feature.cells));
        tidy(&mut self.blocked);
        Ok(())
    }

    fn features(&mut self, path: &Path, reader: &Reader) -> Result<(String, Vec<Feature>)> {
        let contents = super::read(path, self.map.as_ref(), reader)?;
        let name = printable(&path.display().to_string());
        self.rasters.extend(contents.shape.map(|shape| (name.clone(), shape)));
        Ok((name, contents.features))
    }
}

impl AsRef<[Place]> for Site {
    fn as_ref(&self) -> &[Place] {
        &self.places
    }
}

impl Site {
    fn only_cell(&self) -> Result<(isize, isize)> {
        match self.places[..] {
            [Place::Cell(row, col)] => Ok((row, col)),
            _ => Err(misfit(phrase!(
                "`via` takes single cells, but {id} is more",
                id = printable(&self.id.to_string())
            ))
            .advise("give points")),
        }
    }
}

fn in_key(key: &'static str) -> impl Fn(Error) -> Error {
    move |error| error.located(format!("`{key}`").into())
}
