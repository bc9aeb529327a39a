//! How much of the machine the system and the scheduler allow this process.

use super::machine::installed_memory;
use std::{fs, path::Path};

/// Assumed where the system does not say how much memory it has.
const FALLBACK_MEMORY: u64 = 4 << 30;

/// Three quarters of the least of: the machine's memory, the cgroup's limits, the address-space limit, and this task's
/// part of what Slurm has granted.
pub fn default_memory() -> u64 {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = [cgroup_limit(Path::new("/sys/fs/cgroup"), &groups), address_space(), Slurm(variable).memory()];
    limits.into_iter().flatten().fold(installed_memory().unwrap_or(FALLBACK_MEMORY), u64::min) / 4 * 3
}

/// The cores that this process may use: those of its affinity and cgroup, and no more than Slurm has granted its task.
pub fn default_threads() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Slurm(variable).cpus().map_or(cores, |granted| granted.min(cores as u64) as usize)
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// The variables that `sbatch` and `srun` set. A cluster need not enforce them with a cgroup.
struct Slurm<Lookup>(Lookup);

impl<Lookup: Fn(&str) -> Option<String>> Slurm<Lookup> {
    /// Slurm writes 0 for "all there is".
    fn number(&self, name: &str) -> Option<u64> {
        self.0(name)?.trim().parse().ok().filter(|&number| number > 0)
    }

    /// The most tasks that `srun` has put on one node, from a list such as `2(x3),1`. A batch script is one task.
    fn tasks_per_node(&self) -> u64 {
        let list = self.0("SLURM_STEP_TASKS_PER_NODE").unwrap_or_default();
        list.split(',').filter_map(|item| item.split('(').next()?.parse().ok()).fold(1, u64::max)
    }

    fn cpus(&self) -> Option<u64> {
        // The first is set only for a job that gave `--cpus-per-task`.
        let share_of_node = || Some((self.number("SLURM_CPUS_ON_NODE")? / self.tasks_per_node()).max(1));
        self.number("SLURM_CPUS_PER_TASK").or_else(share_of_node)
    }

    /// In bytes. The variables are in MiB.
    fn memory(&self) -> Option<u64> {
        let by_node = self.number("SLURM_MEM_PER_NODE").map(|mib| mib / self.tasks_per_node());
        let by_cpu = self.number("SLURM_MEM_PER_CPU").map(|mib| mib.saturating_mul(self.cpus().unwrap_or(1)));
        by_node.into_iter().chain(by_cpu).min().map(|mib| mib.saturating_mul(1 << 20))
    }
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    /// Kept for code, stacks and the allocator's heaps.
    const RESERVE: u64 = 256 << 20;
    let limit = [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()?;
    Some(limit.saturating_sub(RESERVE).max(limit / 8))
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

/// The tightest limit on any of this process's groups or their ancestors, in either cgroup version.
fn cgroup_limit(root: &Path, groups: &str) -> Option<u64> {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, files) = match controllers {
            // Past `memory.high` a process is not killed, but it is slowed to a crawl.
            "" => (root.to_owned(), &["memory.max", "memory.high"][..]),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join(controllers), &["memory.limit_in_bytes"][..])
            }
            _ => return None,
        };
        let paths = Path::new(group.trim_start_matches('/')).ancestors().map(|group| mount.join(group));
        let paths = paths.flat_map(|group| files.iter().map(move |file| group.join(file)));
        paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse::<u64>().ok()).min()
    });
    limits.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_ancestor_limits_memory_in_both_cgroup_versions() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("a/memory.max", "1000\n"),
            ("a/b/memory.max", "max\n"),
            ("a/c/memory.high", "800\n"),
            ("memory/job/memory.limit_in_bytes", "700\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(cgroup_limit(root.path(), "0::/a/b\n"), Some(1000));
        assert_eq!(cgroup_limit(root.path(), "0::/a/c/d\n"), Some(800));
        assert_eq!(cgroup_limit(root.path(), "3:cpu:/x\n4:memory:/job/step\n"), Some(700));
        assert_eq!(cgroup_limit(root.path(), "0::/\n"), None);
    }

    #[test]
    fn a_task_takes_its_part_of_what_slurm_grants() {
        for (variables, cpus, mib) in [
            ("", None, None),
            ("MEM_PER_NODE=16384 CPUS_PER_TASK=8 CPUS_ON_NODE=32", Some(8), Some(16384)),
            ("MEM_PER_CPU=500 CPUS_PER_TASK=4", Some(4), Some(2000)),
            ("MEM_PER_CPU=500 CPUS_ON_NODE=6", Some(6), Some(3000)),
            ("MEM_PER_CPU=500", None, Some(500)),
            ("MEM_PER_NODE=9000 CPUS_ON_NODE=12 STEP_TASKS_PER_NODE=3(x12),2", Some(4), Some(3000)),
            ("MEM_PER_NODE=0 CPUS_PER_TASK=many", None, None),
        ] {
            let slurm = Slurm(|name: &str| {
                let pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
                pairs.filter(|(key, _)| format!("SLURM_{key}") == name).map(|(_, value)| value.to_owned()).next()
            });
            assert_eq!((slurm.cpus(), slurm.memory()), (cpus, mib.map(|mib: u64| mib << 20)), "{variables}");
        }
    }
}
