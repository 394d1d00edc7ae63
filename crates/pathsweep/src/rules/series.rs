//! The rules that two series get by default.

use std::borrow::Cow;

use crate::error::phrase;
use crate::{Error, Preset, Result, Rules};

impl Rules {
    /// Refuses series of several `features`, if the cost comes from a preset that takes only one
    /// feature.
    pub(crate) fn check_features(&self, features: usize) -> Result<()> {
        match (self.stated.0.preset, &self.stated.0.cost) {
            (Some(preset @ (Preset::Msm | Preset::Twe | Preset::Erp)), None) if features > 1 => {
                let cause = phrase!(
                    "`{preset}` is for series of one feature, but these have {features}",
                    preset,
                    features
                );
                Err(Error::input(cause)
                    .advise("take one feature at a time")
                    .advise("warp by `dtw`"))
            }
            _ => Ok(()),
        }
    }

    /// These rules as they apply to the distances between two series. Unless they say how a path
    /// steps, it warps time: a seam, the default for other grids, could run backwards in time.
    #[doc(hidden)]
    pub fn for_series(&self) -> Result<Cow<'_, Self>> {
        let keys = &self.stated.0;
        let has_steps = keys.moves.is_some() || keys.reach.is_some() || keys.transitions.is_some();
        if keys.preset.is_some() || has_steps {
            return Ok(Cow::Borrowed(self));
        }
        if self.wrap || self.closed {
            let message = "two series are warped by `dtw`, which suits neither `wrap` nor `closed`";
            return Err(Error::rules(message).suggest("name other rules", "preset", "descent"));
        }
        self.to_builder().preset(Preset::Corner).build().map(Cow::Owned)
    }
}
