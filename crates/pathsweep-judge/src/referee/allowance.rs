//! The limits that a program is held to, and how they came about.

use std::fmt;
use std::time::Duration;

use crate::program::Runtime;
use crate::run::MEASURES_MEMORY;
use crate::{Phrase, Problem, phrase};

const MIB: u64 = 1 << 20;

/// Limits that the user states, in place of the problem's and of any allowance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    /// The time limit for each input.
    pub time: Option<Duration>,
    /// The memory limit, in bytes.
    pub memory: Option<u64>,
}

/// A problem's limits, with what an interpreter or a virtual machine gets on top. A limit that the
/// user states is taken literally.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    time: Duration,
    memory: u64,
    for_time: Runtime,
    for_memory: Runtime,
    /// The peak on the smallest input, once that has run.
    start_up: Option<u64>,
}

impl Allowance {
    pub(crate) fn new(
        problem: &Problem,
        runtime: Runtime,
        Overrides { time, memory }: Overrides,
    ) -> Self {
        Self {
            time: time.unwrap_or(problem.time),
            memory: memory.unwrap_or(problem.memory),
            for_time: if time.is_some() { Runtime::Native } else { runtime },
            for_memory: if memory.is_some() { Runtime::Native } else { runtime },
            start_up: None,
        }
    }

    /// Takes the first run's peak as what the runtime needs to start.
    pub(crate) fn observe(&mut self, peak: u64) {
        self.start_up.get_or_insert(peak.next_multiple_of(MIB));
    }

    pub(crate) fn time(&self) -> Duration {
        match self.for_time {
            Runtime::Native => self.time,
            _ => 3 * self.time + Duration::from_secs(2),
        }
    }

    pub(crate) fn memory(&self) -> u64 {
        let (start_up, garbage) = self.extra_memory();
        self.memory.saturating_add(start_up + garbage)
    }

    /// The bytes allowed for starting up, and those for garbage. The first are capped, or a program
    /// could hide a table of any size by allocating it as it starts.
    fn extra_memory(&self) -> (u64, u64) {
        let (cap, garbage) = match self.for_memory {
            Runtime::Native => (0, 0),
            Runtime::Interpreter => (40 * MIB, 0),
            Runtime::VirtualMachine => (256 * MIB, 512 * MIB),
        };
        (self.start_up.map_or(cap, |peak| peak.min(cap)), garbage)
    }

    /// The time limit and the memory limit, each in a line that says how it came about.
    pub fn lines(&self) -> [Phrase; 2] {
        let (limit, base) = (self.time().as_secs_f64(), self.time.as_secs_f64());
        let time = match name(self.for_time) {
            None => phrase!("time limit: {limit} s", limit = limit),
            Some(runtime) => phrase!(
                "time limit: {limit} s (3 x {base} s + 2 s, the allowance for {runtime})",
                limit = limit,
                base = base,
                runtime = runtime
            ),
        };
        let (limit, base) = (Mebibytes(self.memory()), Mebibytes(self.memory));
        let [start, garbage] = <[u64; 2]>::from(self.extra_memory()).map(Mebibytes);
        let memory = match name(self.for_memory) {
            _ if !MEASURES_MEMORY => {
                phrase!("memory limit: none, as this platform cannot measure memory")
            }
            None => phrase!("memory limit: {limit}", limit = limit),
            Some(runtime) if garbage.0 == 0 => phrase!(
                "memory limit: {limit} ({base} + {start} to start up, the allowance for {runtime})",
                limit = limit,
                base = base,
                start = start,
                runtime = runtime
            ),
            Some(runtime) => phrase!(
                "memory limit: {limit} ({base} + {start} to start up + {garbage} for garbage, the \
                 allowance for {runtime})",
                limit = limit,
                base = base,
                start = start,
                garbage = garbage,
                runtime = runtime
            ),
        };
        [time, memory]
    }
}

/// What a message calls `runtime`, or `None` for a native program, which gets no allowance.
fn name(runtime: Runtime) -> Option<Phrase> {
    match runtime {
        Runtime::Native => None,
        Runtime::Interpreter => Some(phrase!("an interpreter")),
        Runtime::VirtualMachine => Some(phrase!("a virtual machine")),
    }
}

/// Bytes, shown as `--memory-limit` takes them.
#[derive(Clone, Copy, Debug)]
pub struct Mebibytes(pub u64);

impl fmt::Display for Mebibytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}M", (self.0 as f64 / MIB as f64 * 10.0).ceil() / 10.0)
    }
}
