//! Reading what AddressSanitizer or UndefinedBehaviorSanitizer found.

use std::path::Path;

use crate::text::printable;

/// The sanitizers' options. Stack frames are printed briefly, so that the frame in the user's file
/// falls within the start of stderr that is kept.
pub(super) const OPTIONS: &str =
    "detect_leaks=0:handle_abort=1:print_stacktrace=1:color=never:stack_trace_format='at %s:%l'";

/// The first place in `source` that a sanitizer's report names, and what went wrong there.
pub(super) fn finding(report: &str, source: &Path) -> Option<(String, String)> {
    let fault = report.lines().find_map(|line| {
        let address = line.split_once("AddressSanitizer: ").map(|(_, rest)| rest);
        let undefined = line.split_once("runtime error: ").map(|(_, rest)| rest);
        let assertion = line.split_once("Assertion '").map(|_| "an index is out of range");
        undefined.or(assertion).or(address.and_then(|rest| rest.split(' ').next()))
    })?;
    let name = source.file_name()?.to_string_lossy();
    let line = report.split(&format!("{name}:")).skip(1).find_map(|rest| {
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok().filter(|&it| it > 0)
    })?;
    Some((printable(&format!("{}:{line}", source.display())), printable(fault)))
}
