//! Sizes of memory, in powers of 1024.

use super::available::available_memory;
use super::pages;
use crate::error::{Phrase, phrase};
use crate::{Error, ErrorKind, Result};

const UNITS: [(char, u32); 4] = [('T', 40), ('G', 30), ('M', 20), ('K', 10)];

/// Reads a size such as `64M`, `1.5G`, `512KiB` or `4096` as bytes, counting in powers of 1024.
///
/// ```
/// assert_eq!(pathsweep::parse_size("64M")?, 64 << 20);
/// # Ok::<(), pathsweep::Error>(())
/// ```
///
/// # Errors
/// If `text` is not such a size.
pub fn parse_size(text: &str) -> Result<usize> {
    let upper = text.trim().to_ascii_uppercase();
    let bare = upper.strip_suffix("IB").or(upper.strip_suffix('B')).unwrap_or(&upper);
    let (number, shift) = UNITS
        .iter()
        .find_map(|&(unit, shift)| Some((bare.strip_suffix(unit)?, shift)))
        .unwrap_or((bare, 0));
    match number.trim_end().parse::<f64>() {
        Ok(number) if (0.0..f64::INFINITY).contains(&number) => {
            Ok((number * (1u64 << shift) as f64) as usize)
        }
        _ => {
            Err(Error::rules(phrase!("{text} is not a size of memory", text = format!("{text:?}")))
                .advise("write one like 64M or 2G"))
        }
    }
}

/// Writes a size that [`parse_size`] reads back as at least `bytes`, and not much more.
pub(crate) fn format_size(bytes: u128) -> String {
    let fits = |shift: u32| bytes >= 10 << shift || (bytes > 0 && bytes.is_multiple_of(1 << shift));
    match UNITS.into_iter().find(|&(_, shift)| fits(shift)) {
        Some((unit, shift)) => format!("{}{unit}", bytes.div_ceil(1 << shift)),
        None => format!("{bytes}B"),
    }
}

/// Refuses `work` if it needs more than `budget`, naming the size that would do.
pub fn afford(work: &str, needed: u128, budget: usize) -> Result<()> {
    if needed <= budget as u128 && pages::are_there(needed) {
        return Ok(());
    }
    let (size, limit) = (format_size(needed), format_size(budget as u128));
    let refusal = |why: Phrase| {
        Error::saying(
            ErrorKind::Memory,
            phrase!("{work} needs {size} of memory, {why}", work = Phrase::from(work), size, why),
        )
    };
    Err(match needed <= budget as u128 {
        true => refusal("more than the system will give".into()).advise("use a smaller grid"),
        false => refusal(phrase!("but the budget is {limit}", limit)).raise_budget_to(needed),
    })
}

/// The budget for work that cannot fit in the `default` one: half of the memory that this process
/// has left, if that is more. The system is asked afresh each time, so call this only once the
/// default has proved too small.
pub fn grown_budget(default: usize) -> usize {
    let half =
        available_memory().map_or(0, |bytes| usize::try_from(bytes / 2).unwrap_or(usize::MAX));
    default.max(half)
}

impl Error {
    /// Adds the remedy of a budget of so many `bytes`, as words and as a number.
    pub(crate) fn raise_budget_to(self, bytes: u128) -> Self {
        self.suggest("raise it", "memory", format_size(bytes)).needing(bytes)
    }
}

/// A solve's memory, of which a share may go to holding its input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// The whole budget, in bytes, for the input and the engine together.
    pub whole: usize,
    /// Whether the budget is only a default, which may grow for work that needs more.
    pub may_grow: bool,
    /// If any input is held in memory, the whole budget is divided by this to give its share.
    pub held_share: Option<usize>,
}

impl Budget {
    pub fn for_holding(self) -> usize {
        self.held_share.map_or(0, |share| self.whole / share)
    }

    pub fn for_engine(self) -> usize {
        self.whole - self.for_holding()
    }

    /// The budget for an engine that has `needed` bytes to hold. It is this budget, unless this one
    /// is too small and may grow.
    pub fn grown_for(self, needed: u128) -> Self {
        match self.may_grow && self.whole_for(needed) > self.whole as u128 {
            true => Self { whole: grown_budget(self.whole), may_grow: false, ..self },
            false => self,
        }
    }

    /// Refuses `work` if an engine needs more than its part, naming a whole budget that would do.
    /// Otherwise gives the budget that it fits in.
    pub fn afford(self, work: &str, needed: u128) -> Result<Self> {
        let budget = self.grown_for(needed);
        afford(work, self.whole_for(needed), budget.whole).map(|()| budget)
    }

    fn whole_for(self, needed: u128) -> u128 {
        let for_holding = self.held_share.map_or(0, |share| needed.div_ceil(share as u128 - 1));
        needed.saturating_add(for_holding)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_count_in_powers_of_1024() {
        for (text, bytes) in [
            ("4096", 4096),
            ("2k", 2048),
            ("64M", 64 << 20),
            ("1.5 GiB", 3 << 29),
            ("8MB", 8 << 20),
        ] {
            assert_eq!(parse_size(text).unwrap(), bytes, "{text}");
        }
        for text in ["", "M", "-1M", "lots", "inf", "nan", "3X"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_suggested_size_is_enough() {
        for bytes in [0, 1, 1023, 1024, 10_241, 1 << 20, (10 << 20) + 1, 3_000_000_001] {
            let suggested = parse_size(&format_size(bytes as u128)).unwrap();
            assert!(
                (bytes..=bytes + bytes / 10).contains(&suggested),
                "{bytes} became {suggested}"
            );
        }
    }
}
