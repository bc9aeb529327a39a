//! A table file opened by its name, for questions about the table itself.

use super::{Blocks, Entries, HISTOGRAM_BYTES, Orders, Pattern, PdbBuilder, builder::FORMAT};
use crate::{
    Control, Error, Result,
    runtime::{
        store::{Buffer, Sealed},
        units::show_bytes,
    },
};
use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

const UNREACHABLE: usize = 255;
const READ_BYTES: usize = 1 << 16;

pub(crate) struct TableFile {
    pub pattern: Pattern,
    blocks: Blocks,
    path: PathBuf,
    sealed: Sealed,
}

impl TableFile {
    /// Whether a file of this name holds a pattern's table, and not an automaton or a Hanoi table.
    pub(crate) fn is_named(name: &str) -> bool {
        name.starts_with("tiles-")
    }

    /// Checks every byte against its checksum. Only the numbering of blocks stays in memory, and must fit in `memory`.
    pub(crate) fn open(path: &Path, memory: u64) -> Result<Self> {
        let sealed = Sealed::peek(path, FORMAT)?;
        Sealed::check(path)?;
        // The estimate keeps a header from asking for an index far larger than its file.
        let fits = |pattern: &Pattern| pattern.cost().file_bytes / 2 <= sealed.payload().len() as u64;
        let misfit = || Error::damaged(path, "its header describes no table of this length");
        let pattern = Pattern::from_about(sealed.about()).filter(fits).ok_or_else(misfit)?;
        if pattern.cost().index_bytes > memory {
            let (name, needed, given) =
                (pattern.file_name(), show_bytes(pattern.cost().index_bytes), show_bytes(memory));
            return Err(Error::Limit(format!("reading {name} needs {needed}, and option `memory` leaves {given}")));
        }
        let blocks = Blocks::of(pattern);
        if blocks.payload_bytes(pattern) != sealed.payload().len() {
            return Err(misfit());
        }
        Ok(Self { pattern, blocks, path: path.into(), sealed })
    }

    pub(crate) fn payload(&self) -> &[u8] {
        self.sealed.payload()
    }

    /// The number of reachable entries with each value.
    pub(crate) fn histogram(&self, control: &Control) -> Result<Vec<u64>> {
        let (mut counts, length) = (vec![0; 256], self.payload().len());
        if self.pattern.entries.is_bits() {
            let tail = self.payload()[length - HISTOGRAM_BYTES..].as_chunks().0;
            counts = tail.iter().copied().map(u64::from_le_bytes).collect();
        } else {
            let (mut file, mut buffer) = (self.payload_reader()?, vec![0; READ_BYTES]);
            for first in (0..length).step_by(READ_BYTES) {
                control.check()?;
                let values = &mut buffer[..READ_BYTES.min(length - first)];
                file.read_exact(values).map_err(Error::io("read", &self.path))?;
                values.iter().for_each(|&value| counts[usize::from(value)] += 1);
            }
        }
        counts.truncate(counts[..UNREACHABLE].iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
        Ok(counts)
    }

    /// Read through the mapping, the whole table would become resident.
    fn payload_reader(&self) -> Result<File> {
        let mut file = File::open(&self.path).map_err(Error::io("read", &self.path))?;
        file.seek(SeekFrom::End(-(self.payload().len() as i64))).map_err(Error::io("read", &self.path))?;
        Ok(file)
    }

    /// Whether it has a whole byte for every block.
    pub(crate) fn is_unabridged(&self) -> bool {
        matches!(self.pattern.entries, Entries::ZeroAwareBytes | Entries::BlanklessBytes)
    }

    fn unabridged_pattern(&self) -> Pattern {
        let entries =
            if self.pattern.entries.ignores_blank() { Entries::BlanklessBytes } else { Entries::ZeroAwareBytes };
        Pattern { entries, ..self.pattern }
    }

    /// The memory that a proof from invariants takes: this table, the unabridged one, and the checker's own lists.
    pub(crate) fn proof_bytes(&self) -> u64 {
        let cost = self.unabridged_pattern().cost();
        let lists = 64 * cost.blocks + 512 * Orders::count_for(self.pattern.tiles()) as u64;
        let rest = if self.is_unabridged() { lists } else { cost.file_bytes + cost.build_bytes.max(lists) };
        self.payload().len() as u64 + cost.index_bytes + rest
    }

    /// Builds the table with a whole byte for every block, from which this one follows.
    pub(crate) fn unabridged(&self, builder: &PdbBuilder, control: &Control) -> Result<Buffer> {
        builder.derive(self.unabridged_pattern(), &self.blocks, control, |payload| payload.to_buffer())
    }

    /// Builds the table again, and compares every byte.
    pub(crate) fn rederive(&self, builder: &PdbBuilder, control: &Control) -> Result<()> {
        let (mut file, mut at, mut stored) = (self.payload_reader()?, 0, vec![0; READ_BYTES]);
        let mut compare = |bytes: &[u8]| {
            for fresh in bytes.chunks(stored.len()) {
                let stored = &mut stored[..fresh.len()];
                file.read_exact(stored).map_err(Error::io("read", &self.path))?;
                if stored != fresh {
                    let first = at + stored.iter().zip(fresh).take_while(|(a, b)| a == b).count();
                    return Err(Error::damaged(&self.path, format!("byte {first} differs from a fresh build's")));
                }
                at += fresh.len();
            }
            Ok(())
        };
        builder.derive(self.pattern, &self.blocks, control, |payload| payload.emit(&mut compare))
    }
}
