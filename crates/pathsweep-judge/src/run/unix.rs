//! Processes on Unix. Each run has a process group of its own, which is killed as one.

use std::io::{self, Read, Write};
use std::mem::MaybeUninit;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use rustix::process::{self as system, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::{flag, low_level};

#[cfg(target_os = "linux")]
use super::linux::Family;
use super::{Limits, Usage};

/// The bytes by which a child may still grow between reporting its peak and starting the program.
const EXEC_SLACK: u64 = 1 << 20;

/// Starts processes. Until it is dropped, it puts off the signals that would end this process.
pub(super) struct Supervisor {
    signal: Arc<AtomicUsize>,
    is_gone: Arc<AtomicBool>,
    #[cfg(target_os = "linux")]
    family: Family,
}

impl Supervisor {
    pub fn new() -> io::Result<Self> {
        let (signal, is_gone) = (Arc::default(), Arc::default());
        // A signal that our parent set to be ignored, as `nohup` does, stays ignored.
        for number in [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&n| !is_ignored(n)) {
            flag::register_conditional_default(number, Arc::clone(&is_gone))?;
            flag::register_usize(number, Arc::clone(&signal), number as usize)?;
        }
        Ok(Self {
            signal,
            is_gone,
            #[cfg(target_os = "linux")]
            family: Family::new(),
        })
    }

    pub fn is_interrupted(&self) -> bool {
        self.signal.load(SeqCst) != 0
    }

    #[expect(unsafe_code, reason = "`pre_exec` is the only way to prepare a child")]
    pub fn spawn(&self, mut command: Command, limits: Limits) -> io::Result<Process<'_>> {
        // As judges do, let recursion use the whole memory limit.
        let mut stack = system::getrlimit(Resource::Stack);
        let wanted = limits.memory.min(1 << 30).min(stack.maximum.unwrap_or(u64::MAX));
        stack.current = stack.current.map(|current| current.max(wanted));
        let (mut reader, mut writer) = io::pipe()?;
        let prepare = move || {
            // Failures are ignored, since the program can run without any of these settings.
            let _ = system::setrlimit(Resource::Stack, stack);
            let _ =
                system::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
            #[cfg(target_os = "linux")]
            let _ = system::set_parent_process_death_signal(Some(Signal::KILL));
            writer.write_all(&own_peak().to_ne_bytes())
        };
        // SAFETY: `prepare` only makes system calls: it takes no lock and allocates nothing.
        unsafe { command.process_group(0).pre_exec(prepare) };
        release_free_memory();
        let pid = Pid::from_child(&command.spawn()?);
        let mut process = Process { supervisor: self, pid, inherited: 0, is_reaped: false };
        let mut bytes = [0; 8];
        reader.read_exact(&mut bytes)?;
        process.inherited = u64::from_ne_bytes(bytes) + EXEC_SLACK;
        Ok(process)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.is_gone.store(true, SeqCst);
        if self.is_interrupted() {
            // If this fails, the caller still has its error to report.
            let _ = low_level::emulate_default_handler(self.signal.load(SeqCst) as i32);
        }
    }
}

pub(super) struct Process<'a> {
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    supervisor: &'a Supervisor,
    pid: Pid,
    /// A child begins as a copy of this process, and the kernel counts that copy in the child's
    /// peak. So only a peak above this many bytes is the program's own; a lower one says nothing.
    inherited: u64,
    is_reaped: bool,
}

impl Process<'_> {
    /// Whether the process has ended. It is left unreaped, so that its id still names its own group
    /// and nobody else's.
    pub fn has_ended(&mut self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(system::waitid(WaitId::Pid(self.pid), options)?.is_some())
    }

    pub fn usage(&self) -> Usage {
        #[cfg(target_os = "linux")]
        return self.supervisor.family.usage();
        #[cfg(not(target_os = "linux"))]
        Usage::default()
    }

    /// Stops whatever still runs. It gives the program's status and its peak memory, which is 0 if
    /// it cannot be told from what the child inherited.
    pub fn finish(&mut self) -> io::Result<(ExitStatus, u64)> {
        // These fail only where nothing is left to kill.
        let _ = system::kill_process_group(self.pid, Signal::KILL);
        let _ = system::kill_process(self.pid, Signal::KILL);
        self.is_reaped = true;
        let reaped = reap(self.pid);
        #[cfg(target_os = "linux")]
        self.supervisor.family.kill_all();
        reaped.map(|(status, peak)| (status, if peak > self.inherited { peak } else { 0 }))
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        if !self.is_reaped {
            let _ = self.finish();
        }
    }
}

#[expect(unsafe_code, reason = "neither signal-hook nor rustix tells how a signal is handled")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zero is valid for every field of `sigaction`. With no new action, the call only
    // writes the present one, through a pointer that comes from a live reference.
    unsafe {
        let mut action: libc::sigaction = MaybeUninit::zeroed().assume_init();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Gives a `rusage` to `fill`, and reads the peak resident bytes from it.
#[expect(unsafe_code, reason = "libc's struct has no constructor")]
fn peak_from(fill: impl FnOnce(&mut libc::rusage) -> i32) -> io::Result<u64> {
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage = unsafe { MaybeUninit::zeroed().assume_init() };
    if fill(&mut usage) < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(usage.ru_maxrss as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 })
}

#[expect(unsafe_code, reason = "neither std nor rustix has `getrusage`")]
fn own_peak() -> u64 {
    // SAFETY: the pointer comes from a live reference.
    peak_from(|usage| unsafe { libc::getrusage(libc::RUSAGE_SELF, usage) }).unwrap_or(0)
}

#[expect(unsafe_code, reason = "neither std nor rustix has `wait4`")]
fn reap(pid: Pid) -> io::Result<(ExitStatus, u64)> {
    let mut status = 0;
    // SAFETY: both pointers come from live references. Our signal handlers restart the call.
    let peak = peak_from(|usage| unsafe { libc::wait4(pid.as_raw_pid(), &mut status, 0, usage) })?;
    Ok((ExitStatus::from_raw(status), peak))
}

/// Gives free memory back to the system. The less that a child inherits, the smaller the peaks that
/// can be measured exactly.
fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "only the allocator can give its free pages back")]
    // SAFETY: it may be called at any time, and touches only free memory.
    unsafe {
        libc::malloc_trim(0);
    }
}
