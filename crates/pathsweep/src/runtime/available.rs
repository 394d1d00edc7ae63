//! How much more memory this process could take.

/// The bytes that are free for this process, or `None` if the system does not say.
#[cfg(target_os = "linux")]
pub(super) fn available_memory() -> Option<u64> {
    linux::available(&|path| std::fs::read_to_string(path).ok())
}

#[cfg(windows)]
pub(super) fn available_memory() -> Option<u64> {
    use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

    let length = size_of::<MEMORYSTATUSEX>() as u32;
    let mut status = MEMORYSTATUSEX { dwLength: length, ..Default::default() };
    // SAFETY: `status` is a live structure that states its own length, as the call requires.
    #[allow(unsafe_code)]
    let is_known = unsafe { GlobalMemoryStatusEx(&raw mut status) } != 0;
    is_known.then(|| status.ullAvailPhys.min(status.ullAvailPageFile).min(status.ullAvailVirtual))
}

/// macOS fills its memory with caches and compresses the rest, so it has no figure for what is
/// free. Half of the machine's memory is taken as that figure.
#[cfg(target_os = "macos")]
pub(super) fn available_memory() -> Option<u64> {
    // SAFETY: `sysconf` only reads a setting, and gives -1 for one that it lacks.
    #[allow(unsafe_code)]
    let setting = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    Some(setting(libc::_SC_PHYS_PAGES)? * setting(libc::_SC_PAGESIZE)? / 2)
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
pub(super) fn available_memory() -> Option<u64> {
    None
}

#[cfg(target_os = "linux")]
mod linux {
    use std::path::Path;

    /// Gives the text of one of the kernel's files.
    type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;

    /// The least memory that is left by the machine, by any `ulimit` or by any control group.
    pub fn available(read: Read) -> Option<u64> {
        let number = |file: &str, key| number_after(&read(Path::new(file))?, key);
        let machine = number("/proc/meminfo", "MemAvailable:")? << 10;
        let ulimits = [("Max address space", "VmSize:"), ("Max data size", "VmData:")].map(
            |(limit, used)| {
                Some(
                    number("/proc/self/limits", limit)?
                        .saturating_sub(number("/proc/self/status", used)? << 10),
                )
            },
        );
        let groups = read(Path::new("/proc/self/cgroup")).unwrap_or_default();
        let groups = groups.lines().map(|line| left_in_group(line, read));
        Some(groups.chain(ulimits).flatten().fold(machine, u64::min))
    }

    /// The memory left under the limits of the control group in a `line` of `/proc/self/cgroup`,
    /// and of the groups above it. A container may be able to see only the topmost group.
    fn left_in_group(line: &str, read: Read) -> Option<u64> {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit, used, cache) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "),
            "memory" => (
                "/sys/fs/cgroup/memory",
                "memory.limit_in_bytes",
                "memory.usage_in_bytes",
                "total_inactive_file ",
            ),
            _ => return None,
        };
        let left = |group: &Path| {
            let number =
                |file, key| number_after(&read(&Path::new(root).join(group).join(file))?, key);
            // Files that have not been read lately count as used, but give way when memory is wanted.
            let used = number(used, "")?.saturating_sub(number("memory.stat", cache).unwrap_or(0));
            Some(number(limit, "")?.saturating_sub(used))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(left).min()
    }

    /// The number on the first line that begins with `key`. A word such as `unlimited` gives none.
    fn number_after(text: &str, key: &str) -> Option<u64> {
        text.lines()
            .find_map(|line| line.strip_prefix(key))?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    }

    #[test]
    fn the_tightest_limit_counts() {
        let limits =
            "Max data size  unlimited  unlimited  bytes\nMax address space  9000  unlimited  bytes";
        let files = [
            ("/proc/meminfo", "MemTotal: 99 kB\nMemAvailable:   10 kB"),
            ("/proc/self/status", "VmSize:\t 1 kB\nVmData:\t 1 kB"),
            ("/proc/self/limits", limits),
            ("/proc/self/cgroup", "4:memory:/unseen\n3:cpu:/\n0::/jobs/this"),
            ("/sys/fs/cgroup/jobs/this/memory.max", "max"),
            ("/sys/fs/cgroup/jobs/this/memory.current", "1"),
            ("/sys/fs/cgroup/jobs/memory.current", "3000"),
            ("/sys/fs/cgroup/jobs/memory.stat", "active_file 7\ninactive_file 500"),
            ("/sys/fs/cgroup/jobs/memory.max", "8000"),
            ("/sys/fs/cgroup/memory/memory.usage_in_bytes", "1000"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "4000"),
        ];
        let with_first = |count: usize| {
            let find = |path: &Path| files[..count].iter().find(|file| Path::new(file.0) == path);
            available(&|path| find(path).map(|file| file.1.to_owned()))
        };
        let expected = [None, Some(10_240), Some(7976), Some(5500), Some(3000)];
        assert_eq!([0, 2, 3, 9, 11].map(with_first), expected);
        assert!(super::available_memory().is_some_and(|bytes| bytes > 0));
    }
}
