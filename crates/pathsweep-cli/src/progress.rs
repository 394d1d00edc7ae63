//! The progress bar of a long solve.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use pathsweep::Progress;
use pathsweep_io::Gauge;

/// A run that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const STEPS: u64 = 1000;

/// Shows on a terminal only, and is wiped when dropped.
pub struct Bar {
    gauge: Gauge,
    start: Instant,
    is_wanted: bool,
    drawn: OnceLock<ProgressBar>,
}

impl Bar {
    /// A bar that falls back on `gauge`, the position in the file, while the shape is unknown.
    pub fn new(gauge: Gauge) -> Self {
        let is_wanted = io::stderr().is_terminal();
        Self { gauge, start: Instant::now(), is_wanted, drawn: OnceLock::new() }
    }

    pub fn show(&self, progress: Progress) -> ControlFlow<()> {
        let elapsed = self.start.elapsed();
        if self.is_wanted && elapsed >= PATIENCE {
            let fraction = progress.total.map(|total| progress.done as f64 / total as f64);
            let fraction = fraction.or(self.gauge.fraction());
            let template =
                if fraction.is_some() { "{bar:30} {percent:>3}%  {msg}" } else { "{msg}" };
            let bar = self.drawn.get_or_init(|| ProgressBar::new(STEPS));
            bar.set_style(ProgressStyle::with_template(template).expect("the template is sound"));
            bar.set_message(status(progress.done, fraction, elapsed));
            bar.set_position((fraction.unwrap_or(0.0) * STEPS as f64) as u64);
        }
        ControlFlow::Continue(())
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(bar) = self.drawn.get() {
            bar.finish_and_clear();
        }
    }
}

/// The rate, with the time left if the fraction done is known, or else with the count so far.
fn status(cells: u64, fraction: Option<f64>, elapsed: Duration) -> String {
    let rate = rounded(cells as f64 / elapsed.as_secs_f64());
    let left = fraction.map(|done| elapsed.as_secs_f64() * (1.0 - done) / done);
    match left.and_then(|seconds| Duration::try_from_secs_f64(seconds.ceil()).ok()) {
        Some(left) => format!("{rate} cells/s, {:#} left", HumanDuration(left)),
        None => format!("{rate} cells/s, {} so far", rounded(cells as f64)),
    }
}

fn rounded(count: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|&(size, _)| count >= size) {
        Some((size, unit)) => format!("{:.1}{unit}", count / size),
        None => format!("{count:.0}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_status_has_the_rate_and_the_time_left() {
        let after_4s = |fraction| status(6_000_000_000, fraction, Duration::from_secs(4));
        assert_eq!(after_4s(Some(0.25)), "1.5G cells/s, 12s left");
        assert_eq!(after_4s(Some(0.0)), "1.5G cells/s, 6.0G so far");
        assert_eq!(after_4s(None), "1.5G cells/s, 6.0G so far");
    }
}
