//! A call's keyword arguments. Each is taken out by the code that uses it, and any that is left is refused.

use crate::error::Result;
use optile::{
    Error, Metric, Notation,
    io::partitions,
    runtime::units::{parse_bytes, parse_count, parse_duration},
    tiles::{pdb::Catalogue, solve::Heuristic},
};
use pyo3::{exceptions::PyTypeError, prelude::*, types::PyDict};
use std::{path::PathBuf, str::FromStr, time::Duration};
use strum::VariantArray;

/// A keyword that is `None` counts as not given.
pub struct Keywords<'py>(pub Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub fn take(&self, name: &str) -> Result<Option<Bound<'py, PyAny>>> {
        let value = if self.0.is_empty() { None } else { self.0.get_item(name)? };
        if value.is_some() {
            self.0.del_item(name)?;
        }
        Ok(value.filter(|value| !value.is_none()))
    }

    /// Reads the value's `str` as the command line reads a flag's, so that `8 << 30` and `"8G"` are the same.
    fn read<T>(&self, name: &str, read: impl FnOnce(&str) -> std::result::Result<T, String>) -> Result<Option<T>> {
        let Some(value) = self.take(name)? else { return Ok(None) };
        let refuse = |expected| Error::input(format!("option `{name}`"), format!("{expected}, found {value:?}"));
        Ok(Some(read(&value.to_string()).map_err(refuse)?))
    }

    pub fn parsed<T: FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>> {
        self.read(name, |text| text.parse().map_err(|_| format!("expected {expected}")))
    }

    pub fn whole<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.parsed(name, "a whole number, not negative and not huge")
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        self.read(name, |text| match text {
            "True" | "1" => Ok(true),
            "False" | "0" => Ok(false),
            _ => Err("expected True or False".into()),
        })
    }

    pub fn is_set(&self, name: &str) -> Result<bool> {
        Ok(self.flag(name)? == Some(true))
    }

    pub fn bytes(&self, name: &str) -> Result<Option<u64>> {
        self.read(name, parse_bytes)
    }

    pub fn count(&self, name: &str) -> Result<Option<u64>> {
        self.read(name, parse_count)
    }

    pub fn duration(&self, name: &str) -> Result<Option<Duration>> {
        self.read(name, parse_duration)
    }

    pub fn path(&self, name: &str) -> Result<Option<PathBuf>> {
        let Some(value) = self.take(name)? else { return Ok(None) };
        let refuse = |_| Error::input(format!("option `{name}`"), format!("expected a path, found {value:?}"));
        Ok(Some(value.extract::<PathBuf>().map_err(refuse)?))
    }

    /// A file to write. A mistyped folder should fail before the work, not after it.
    pub fn destination(&self, name: &str) -> Result<Option<PathBuf>> {
        let Some(path) = self.path(name)? else { return Ok(None) };
        if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            folder.metadata().map_err(Error::io("write", &path))?;
        }
        Ok(Some(path))
    }

    pub fn heuristic(&self, name: &str) -> Result<Option<Heuristic>> {
        let names: Vec<_> = Heuristic::VARIANTS.iter().map(|heuristic| heuristic.name()).collect();
        self.parsed(name, &format!("one of {}", names.join(", ")))
    }

    pub fn metric(&self) -> Result<Metric> {
        Ok(self.parsed("metric", "stm or mtm")?.unwrap_or_default())
    }

    pub fn notation(&self) -> Result<Notation> {
        Ok(self.parsed("notation", "tile or blank")?.unwrap_or_default())
    }

    pub fn partition(&self) -> Result<Option<Catalogue>> {
        Ok(self.path("partition")?.as_deref().map(partitions::read).transpose()?)
    }

    /// Tells the keywords that are left from any others that would need other tables, or another cache.
    pub fn fingerprint(&self) -> Result<String> {
        let file = self.0.get_item("partition")?.and_then(|path| path.extract::<PathBuf>().ok());
        let written = file.and_then(|file| file.metadata().and_then(|about| about.modified()).ok());
        Ok(format!("{:?} {written:?} {:?}", self.0, std::env::var_os("OPTILE_CACHE_DIR")))
    }

    pub fn finish(self) -> Result<()> {
        match self.0.keys().iter().next() {
            Some(name) => Err(PyTypeError::new_err(format!("unexpected keyword argument {name:?}")).into()),
            None => Ok(()),
        }
    }
}

/// For the library's builders.
pub trait With: Sized {
    /// Sets an option if it has a value.
    fn with<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<Builder> With for Builder {}
