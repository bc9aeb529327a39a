//! Reading a walk of the hole on one of the Steiner reduction's boards.

use super::Source;
use crate::{
    Error, Result,
    steiner::{MAX_MOVES, Walk},
};
use serde_json::Value;
use std::path::Path;

/// Reads the moves themselves, a file of them, or standard input for `-`. A file may also be the JSON of
/// `steiner certify` or `steiner tour`.
///
/// # Errors
/// [`Error::Input`] for anything but moves, [`Error::Limit`] past [`MAX_MOVES`], and [`Error::Io`].
pub fn read_walk(argument: &str) -> Result<Walk> {
    let path = Path::new(argument);
    if argument != "-" && !argument.contains(['.', '/']) && !path.is_file() {
        return argument.parse();
    }
    let text = Source::file(path).read_to_string(3 * MAX_MOVES as usize)?;
    let walk = match serde_json::from_str::<Value>(&text) {
        Ok(json) => {
            json["blank_moves"].as_str().ok_or_else(|| Error::input(argument, "it has no `blank_moves`"))?.parse()
        }
        Err(cause) if text.trim_start().starts_with('{') => {
            Err(Error::input(argument, format!("it is not whole JSON: {cause}")))
        }
        Err(_) => text.lines().map(|line| line.split('#').next().unwrap_or(line)).collect::<String>().parse(),
    };
    walk.map_err(|fault: Error| fault.at(argument))
}
