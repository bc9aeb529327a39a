//! The solver's records in a job's journal: each is a board's number and an [`Entry`] of its search.

use crate::{
    Control, Result,
    runtime::{
        job::{JobFolder, Records},
        store::Format,
    },
    tiles::ida::Entry,
};
use hashbrown::HashMap;

pub(crate) const FORMAT: Format = Format { kind: "solve", version: 1 };

/// The boards whose records form one group of the journal.
const GROUP_BOARDS: u64 = 4096;

pub(crate) fn group(board: u64) -> u64 {
    board / GROUP_BOARDS
}

/// What earlier runs and other shards have saved. It holds one group at a time, so memory stays constant.
pub(crate) struct Saved<'a> {
    folder: &'a JobFolder,
    records: Records,
    group: Option<u64>,
    entries: HashMap<u64, Vec<Entry>>,
}

impl<'a> Saved<'a> {
    pub(crate) fn new(folder: &'a JobFolder, control: &Control) -> Result<Self> {
        Ok(Self { folder, records: folder.records(control)?, group: None, entries: HashMap::new() })
    }

    /// A board's entries, each given once. Ask for boards in rising order.
    pub(crate) fn take(&mut self, board: u64) -> Result<Vec<Entry>> {
        if self.group.replace(group(board)) != Some(group(board)) {
            self.entries.clear();
            self.load(board)?;
        }
        Ok(self.entries.remove(&board).unwrap_or_default())
    }

    /// The entries that have reached the folder since a board's were last taken.
    pub(crate) fn news(&mut self, board: u64, control: &Control) -> Result<Vec<Entry>> {
        self.folder.refresh(&mut self.records, control)?;
        self.load(board)?;
        Ok(self.entries.remove(&board).unwrap_or_default())
    }

    fn load(&mut self, board: u64) -> Result<()> {
        for (board, entry) in self.records.take::<(u64, Entry)>(group(board))? {
            self.entries.entry(board).or_default().push(entry);
        }
        Ok(())
    }
}
