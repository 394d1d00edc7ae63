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

/// The least of 1, 2, 5, 10, 20 and so on, or of their fractions, that is at least `gap`.
pub(super) fn round_step(gap: f64) -> f64 {
    // By way of text, since `log10` would load the system's maths library into every run.
    let text = format!("{gap:e}");
    let unit =
        text.find('e').and_then(|at| format!("1{}", &text[at..]).parse().ok()).unwrap_or(gap);
    [1.0, 2.0, 5.0]
        .map(|times| times * unit)
        .into_iter()
        .find(|&step| step >= gap)
        .unwrap_or(10.0 * unit)
}

/// The range of the open cells.
pub(super) struct Scale {
    pub low: f64,
    pub high: f64,
}

impl Scale {
    pub fn of(map: &HeatMap) -> Self {
        let means = || map.means.iter().flatten().copied();
        Self {
            low: means().reduce(f64::min).unwrap_or(0.0),
            high: means().reduce(f64::max).unwrap_or(0.0),
        }
    }

    pub fn fraction(&self, value: f64) -> f64 {
        // Halved so that the widest range does not overflow.
        let span = self.high / 2.0 - self.low / 2.0;
        if span > 0.0 { (value / 2.0 - self.low / 2.0) / span } else { 0.5 }
    }

    pub fn colour(&self, value: f64) -> Colour {
        let place = self.fraction(value).clamp(0.0, 1.0) * (VIRIDIS.len() - 1) as f64;
        let index = (place as usize).min(VIRIDIS.len() - 2);
        let (below, above, part) = (VIRIDIS[index], VIRIDIS[index + 1], place - index as f64);
        [0, 1, 2].map(|at| {
            (f64::from(below[at]) * (1.0 - part) + f64::from(above[at]) * part + 0.5) as u8
        })
    }

    /// Both ends, and round values between them that keep clear of them on a bar of this `height`.
    pub fn labels(&self, height: f64) -> Vec<(f64, String)> {
        if self.low == self.high {
            return vec![(self.low, rounded(self.low, 4))];
        }
        let step = round_step((self.high / height - self.low / height) * 48.0);
        let is_clear =
            |value: &f64| (24.0..height - 24.0).contains(&(self.fraction(*value) * height));
        let between = (0..32).map(|index| ((self.low / step).ceil() + f64::from(index)) * step);
        let mut values: Vec<_> =
            [self.low].into_iter().chain(between.filter(is_clear)).chain([self.high]).collect();
        values.dedup();
        let texts = |digits| values.iter().map(|&value| rounded(value, digits)).collect::<Vec<_>>();
        let differ = |texts: &Vec<String>| texts.windows(2).all(|pair| pair[0] != pair[1]);
        values.iter().copied().zip((4..17).map(texts).find(differ).unwrap_or(texts(17))).collect()
    }
}
