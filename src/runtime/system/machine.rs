//! Facts about the machine and this process, from each system's own source.

use crate::{Error, Result};
use std::path::Path;

/// The machine's memory in bytes.
pub fn installed_memory() -> Option<u64> {
    platform::installed_memory()
}

/// The most resident memory that this process has held, in bytes. Only Linux tells it.
pub fn peak_memory() -> Option<u64> {
    platform::peak_memory()
}

/// The processor's model, where the system tells it.
pub fn processor_name() -> Option<String> {
    platform::processor_name()
}

/// The processor time of all this process's threads.
pub fn cpu_seconds() -> f64 {
    cpu_time::ProcessTime::try_now().map_or(0.0, |time| time.as_duration().as_secs_f64())
}

/// The bytes free on the disk that holds `dir`.
pub(crate) fn free_disk(dir: &Path) -> Result<u64> {
    fs4::available_space(dir).map_err(Error::io("measure", dir))
}

#[cfg(target_os = "linux")]
mod platform {
    pub(super) fn installed_memory() -> Option<u64> {
        kibibytes("/proc/meminfo", "MemTotal")
    }

    pub(super) fn peak_memory() -> Option<u64> {
        kibibytes("/proc/self/status", "VmHWM")
    }

    pub(super) fn processor_name() -> Option<String> {
        field("/proc/cpuinfo", "model name")
    }

    fn kibibytes(file: &str, name: &str) -> Option<u64> {
        Some(field(file, name)?.trim_end_matches(" kB").parse::<u64>().ok()? << 10)
    }

    fn field(file: &str, name: &str) -> Option<String> {
        let text = std::fs::read_to_string(file).ok()?;
        let (_, value) = text.lines().filter_map(|line| line.split_once(':')).find(|(key, _)| key.trim() == name)?;
        Some(value.trim().into())
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

    pub(super) fn installed_memory() -> Option<u64> {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
        Some(system.total_memory()).filter(|&bytes| bytes > 0)
    }

    pub(super) fn peak_memory() -> Option<u64> {
        None
    }

    pub(super) fn processor_name() -> Option<String> {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        system.cpus().first().map(|cpu| cpu.brand().trim().into())
    }
}
