//! `optile bfs`.

use super::Exit;
use crate::{Error, Result};

/// Not available yet
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> Result<Exit> {
    Err(Error::input("bfs", "not available yet"))
}

/// `optile job merge`: prints what one process would have. While a unit is missing, says which and gives `Exit::Stopped`.
pub(super) fn merge(_folder: &crate::job::JobFolder, _args: &super::options::MergeArgs) -> Result<Exit> {
    Err(Error::input("bfs", "not available yet"))
}
