//! `optile render`.

use super::Exit;
use crate::{Error, Result};

/// Not available yet
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> Result<Exit> {
    Err(Error::input("render", "not available yet"))
}
