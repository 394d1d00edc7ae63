//! The colour scale, and round numbers to label it with.

use super::Colour;
use super::heat::HeatMap;
use crate::figures::rounded;

/// Even steps along viridis, which brightens steadily, and so reads in grey and to colour-blind eyes.
const VIRIDIS: [Colour; 9] = [
    [68, 1, 84],
    [71, 45, 123],
    [59, 82, 139],
    [44, 114, 142],
    [33, 145, 140],
    [40, 174, 128],
    [94, 201, 98],
    [173, 220, 48],
    [253, 231, 37],
];

fn viridis(fraction: f64) -> Colour {
    let place = fraction.clamp(0.0, 1.0) * (VIRIDIS.len() - 1) as f64;
    let index = (place as usize).min(VIRIDIS.len() - 2);
    let (below, above, part) = (VIRIDIS[index], VIRIDIS[index + 1], place - index as f64);
    [0, 1, 2]
        .map(|at| (f64::from(below[at]) * (1.0 - part) + f64::from(above[at]) * part + 0.5) as u8)
}

/// The least of 1, 2, 5, 10, 20 and so on, or of their fractions, that is at least `gap`.
pub(super) fn round_step(gap: f64) -> f64 {
    // The power of ten is read from the number's text, since `log10` may round across one.
    let text = format!("{gap:e}");
    let unit =
        text.find('e').and_then(|at| format!("1{}", &text[at..]).parse().ok()).unwrap_or(gap);
    [1.0, 2.0, 5.0]
        .map(|times| times * unit)
        .into_iter()
        .find(|&step| step >= gap)
        .unwrap_or(10.0 * unit)
}

/// Values are skewed if the middle eight tenths of them take up less of their range than this.
const LEAST_SPREAD: f64 = 0.2;
/// For skewed values, the scale is cut into at most this many stretches.
const RANKS: usize = 8;

/// The mapping from the values of the open cells to colours.
pub(super) struct Scale {
    /// Rising values that are evenly spaced along the colours: the least, the greatest, and for
    /// skewed values some between, with about as many cells from each to the next.
    stops: Vec<f64>,
}

/// Half of `high - low`. Halving first keeps even the widest range from overflowing.
fn half_span(low: f64, high: f64) -> f64 {
    high / 2.0 - low / 2.0
}

impl Scale {
    pub fn of(map: &HeatMap) -> Self {
        let mut values: Vec<_> = map.means.iter().flatten().copied().collect();
        values.sort_unstable_by(f64::total_cmp);
        let Some((&low, &high)) = values.first().zip(values.last()) else {
            return Self { stops: vec![0.0; 2] };
        };
        let tenth = values.len().div_ceil(10).min((values.len() - 1) / 2);
        let middle = half_span(values[tenth], values[values.len() - 1 - tenth]);
        let mut stops = vec![low];
        if values.len() > RANKS && middle < LEAST_SPREAD * half_span(low, high) {
            // Each stop is chosen among the values above the stop before it, so that a very common
            // value takes only one stop.
            for stretches in (2..=RANKS).rev() {
                let above =
                    &values[values.partition_point(|&value| value <= stops[stops.len() - 1])..];
                stops.extend(above.get(above.len() / stretches).filter(|&&stop| stop < high));
            }
        }
        stops.push(high);
        Self { stops }
    }

    pub fn is_by_rank(&self) -> bool {
        self.stops.len() > 2
    }

    /// Where `value` lies along the colours, from 0 to 1.
    pub fn fraction(&self, value: f64) -> f64 {
        let stretches = self.stops.len() - 1;
        let index = self.stops[1..stretches].partition_point(|&stop| stop <= value);
        let (low, high) = (self.stops[index], self.stops[index + 1]);
        let part = if half_span(low, high) > 0.0 {
            half_span(low, value) / half_span(low, high)
        } else {
            0.5
        };
        (index as f64 + part) / stretches as f64
    }

    /// The colour of the scale's bar, at this fraction of the way up.
    pub fn shade(&self, up: f64) -> Colour {
        viridis(if self.stops[0] == self.stops[self.stops.len() - 1] { 0.5 } else { up })
    }

    pub fn colour(&self, value: f64) -> Colour {
        viridis(self.fraction(value))
    }

    /// The labels of a bar of this `height`: its two ends, and values between that are far enough
    /// from the ends not to overlap them.
    pub fn labels(&self, height: f64) -> Vec<(f64, String)> {
        let (low, high) = (self.stops[0], self.stops[self.stops.len() - 1]);
        if low == high {
            return vec![(low, rounded(low, 4))];
        }
        let between: Vec<_> = if self.is_by_rank() {
            let apart = (24.0 * (self.stops.len() - 1) as f64 / height).ceil() as usize;
            self.stops.iter().copied().step_by(apart).collect()
        } else {
            let step = round_step((high / height - low / height) * 48.0);
            (0..32).map(|index| ((low / step).ceil() + f64::from(index)) * step).collect()
        };
        let is_clear =
            |value: &f64| (24.0..height - 24.0).contains(&(self.fraction(*value) * height));
        let mut values: Vec<_> =
            [low].into_iter().chain(between.into_iter().filter(is_clear)).chain([high]).collect();
        values.dedup();
        let texts = |digits| values.iter().map(|&value| rounded(value, digits)).collect::<Vec<_>>();
        let differ = |texts: &Vec<String>| texts.windows(2).all(|pair| pair[0] != pair[1]);
        values.iter().copied().zip((4..17).map(texts).find(differ).unwrap_or(texts(17))).collect()
    }
}
