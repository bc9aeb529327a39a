//! The versions of stored formats, and the steps by which an older one is read.
//!
//! To change a format, raise the version in its [`Format`] and add a step to [`FILE_UPGRADES`] or [`JOB_UPGRADES`].
//! Steps run in memory, one after another, so a stored file stays as the release that wrote it can read it.

use crate::Error;
use serde_json::Value;
use std::path::Path;

/// What a file or a work folder holds, and the version of its layout.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub kind: &'static str,
    pub version: u32,
}

impl Format {
    /// The error for something of version `found`, from which no steps lead to this one.
    pub(crate) fn unreadable(self, path: &Path, found: u32) -> Error {
        let remedy = if found > self.version { "upgrade optile" } else { "use the optile that wrote it" };
        let cause = format!("it has format version {found}, and this optile reads version {}; {remedy}", self.version);
        Error::input(path.display(), cause)
    }
}

/// One step, from a version of a format to the next.
pub(crate) struct Upgrade<Content> {
    from: Format,
    /// Rewrites a file's `about` or a job's `spec`.
    pub description: fn(&mut Value),
    pub content: Content,
}

/// Its content maps the old `about` and payload to the new payload.
pub(super) type FileUpgrade = Upgrade<fn(&Value, &[u8]) -> Vec<u8>>;
/// Its content rewrites one record of a group.
pub(crate) type JobUpgrade = Upgrade<fn(u64, &mut Value)>;

// Every released format is still at its first version.
const FILE_UPGRADES: &[FileUpgrade] = &[
    #[cfg(test)]
    Upgrade {
        from: Format { kind: "widened", version: 1 },
        description: |about| about["bits"] = 16.into(),
        content: |_, payload| payload.iter().flat_map(|&byte| [byte, 0]).collect(),
    },
    #[cfg(test)]
    Upgrade {
        from: Format { kind: "widened", version: 2 },
        description: |about| about["order"] = "big".into(),
        content: |_, payload| payload.chunks(2).flat_map(|pair| [pair[1], pair[0]]).collect(),
    },
];

const JOB_UPGRADES: &[JobUpgrade] = &[
    #[cfg(test)]
    Upgrade {
        from: Format { kind: "timed", version: 1 },
        description: |spec| spec["unit"] = "ms".into(),
        content: |_, record| *record = record.as_u64().map(|seconds| 1000 * seconds).into(),
    },
];

impl<Content> Upgrade<Content> {
    fn chain(all: &'static [Self], kind: &str, version: u32) -> Vec<&'static Self> {
        let step = |version| all.iter().find(|step| step.from.kind == kind && step.from.version == version);
        (version..=u32::MAX).map_while(step).collect()
    }
}

impl FileUpgrade {
    /// The steps from this version to the latest, in order.
    pub(super) fn of_file(kind: &str, version: u32) -> Vec<&'static Self> {
        Self::chain(FILE_UPGRADES, kind, version)
    }
}

impl JobUpgrade {
    /// The steps from this version to the latest, in order.
    pub(crate) fn of_job(kind: &str, version: u32) -> Vec<&'static Self> {
        Self::chain(JOB_UPGRADES, kind, version)
    }
}

/// The checksum that every file format uses.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// Compact JSON with sorted keys. Any crate in a build can switch serde_json to keeping keys in their order of arrival.
pub(crate) fn canonical_json(mut value: Value) -> String {
    value.sort_all_objects();
    value.to_string()
}
