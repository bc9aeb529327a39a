//! What this process may use, and what it has used.

use crate::{Error, Result};
use rustix::{
    process::{Resource, getrlimit},
    time::{ClockId, clock_gettime},
};
use std::{fs, path::Path};

/// Assumed where the system does not say how much memory it has.
const FALLBACK_MEMORY: u64 = 4 << 30;
/// Address space kept for code, stacks and the allocator's arenas.
const ADDRESS_SPACE_RESERVE: u64 = 256 << 20;

/// Three quarters of the least of: the machine's memory, the cgroup's limit and the address-space limit.
pub fn default_memory() -> u64 {
    let address_space = [Resource::As, Resource::Data].map(|resource| {
        getrlimit(resource).current.map(|bytes| bytes.saturating_sub(ADDRESS_SPACE_RESERVE).max(bytes / 8))
    });
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let others = [installed_memory().or(Some(FALLBACK_MEMORY)), cgroup_limit(Path::new("/sys/fs/cgroup"), &groups)];
    address_space.into_iter().chain(others).flatten().min().unwrap_or(FALLBACK_MEMORY) / 4 * 3
}

/// The cores that this process may use.
pub fn default_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The machine's memory in bytes.
pub fn installed_memory() -> Option<u64> {
    kibibytes("/proc/meminfo", "MemTotal")
}

/// The most resident memory that this process has held, in bytes.
pub fn peak_memory() -> Option<u64> {
    kibibytes("/proc/self/status", "VmHWM")
}

/// The processor time of all this process's threads.
pub fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// The processor's model, where the system tells it.
pub fn processor_name() -> Option<String> {
    field("/proc/cpuinfo", "model name")
}

/// The bytes free on the disk that holds `dir`.
pub(crate) fn free_disk(dir: &Path) -> Result<u64> {
    let disk = rustix::fs::statvfs(dir).map_err(|cause| Error::io("measure", dir)(cause.into()))?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// The tightest limit on any of this process's groups or their ancestors, in either cgroup version.
fn cgroup_limit(root: &Path, groups: &str) -> Option<u64> {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| fs::read_to_string(mount.join(group).join(file)).ok()?.trim().parse::<u64>().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    });
    limits.min()
}

fn kibibytes(file: &str, name: &str) -> Option<u64> {
    Some(field(file, name)?.trim_end_matches(" kB").parse::<u64>().ok()? << 10)
}

fn field(file: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let (_, value) = text.lines().filter_map(|line| line.split_once(':')).find(|(key, _)| key.trim() == name)?;
    Some(value.trim().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_ancestor_limits_memory_in_both_cgroup_versions() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in
            [("a/memory.max", "1000\n"), ("a/b/memory.max", "max\n"), ("memory/job/memory.limit_in_bytes", "700\n")]
        {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(cgroup_limit(root.path(), "0::/a/b\n"), Some(1000));
        assert_eq!(cgroup_limit(root.path(), "3:cpu:/x\n4:memory:/job/step\n"), Some(700));
        assert_eq!(cgroup_limit(root.path(), "0::/\n"), None);
    }
}
