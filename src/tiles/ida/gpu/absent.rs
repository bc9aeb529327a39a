//! A build without the `gpu` feature, which finds no adapter.

use super::{
    super::{
        backend::{Task, WorkQueue},
        engine::Engine,
    },
    description::{Adapter, Usage},
};
use crate::{Control, Result};

pub(crate) fn adapters() -> Vec<Adapter> {
    Vec::new()
}

pub(crate) enum Gpu {}

impl Gpu {
    pub(crate) fn open(_: impl Fn(&Adapter) -> bool) -> Option<std::result::Result<Self, String>> {
        None
    }

    pub(crate) fn name(&self) -> &str {
        match *self {}
    }

    pub(crate) fn upload_bytes(&self, _: &Engine) -> u64 {
        match *self {}
    }

    pub(crate) fn search(&mut self, _: &Engine, _: &dyn WorkQueue, _: &Control) -> Result<(Vec<Task>, Option<Usage>)> {
        match *self {}
    }
}
