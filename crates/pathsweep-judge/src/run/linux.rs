//! What Linux adds: a view of every descendant while it runs, even of one that leaves its group.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::{self as system, Pid, Signal, WaitOptions};

use super::Usage;

/// The processes that descend from the program under test.
pub(super) struct Family {
    /// Children that we had before, such as the other end of `> >(tee log)`.
    strangers: Vec<Pid>,
}

impl Family {
    /// Makes this process, in place of init, adopt any descendant whose parent ends.
    pub fn new() -> Self {
        // If the system refuses, orphans are stopped only by killing the process group.
        let _ = system::set_child_subreaper(Some(system::getpid()));
        Self { strangers: children(system::getpid()) }
    }

    fn eldest(&self) -> Vec<Pid> {
        let mut eldest = children(system::getpid());
        eldest.retain(|pid| !self.strangers.contains(pid));
        eldest
    }

    pub fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        let mut unseen = self.eldest();
        while let Some(pid) = unseen.pop() {
            usage.memory = usage.memory.max(peak(pid).unwrap_or(0));
            usage.queued = threads(pid).filter_map(queued).fold(usage.queued, Duration::max);
            unseen.extend(children(pid));
        }
        usage
    }

    /// Kills every descendant, a generation at a time: the children of each killed process become
    /// ours, and are killed in the next round.
    pub fn kill_all(&self) {
        loop {
            let mut killed = self.eldest();
            killed.retain(|&pid| system::kill_process(pid, Signal::KILL).is_ok());
            killed.retain(|&pid| system::waitpid(Some(pid), WaitOptions::empty()).is_ok());
            if killed.is_empty() {
                return;
            }
        }
    }
}

fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(format!("/proc/{}/task", pid.as_raw_pid())).into_iter().flatten();
    entries.flatten().map(|entry| entry.path())
}

fn children(pid: Pid) -> Vec<Pid> {
    let lists = threads(pid).filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
    let lists: String = lists.collect();
    lists.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

/// The peak resident bytes since the process started its program.
fn peak(pid: Pid) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{}/status", pid.as_raw_pid())).ok()?;
    let kib: u64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kib << 10)
}

fn queued(thread: PathBuf) -> Option<Duration> {
    let figures = fs::read_to_string(thread.join("schedstat")).ok()?;
    figures.split_whitespace().nth(1)?.parse().ok().map(Duration::from_nanos)
}
