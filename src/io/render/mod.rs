//! Pictures, as text, SVG and HTML. A [`Picture`] draws either puzzle.

mod board;
pub mod bounds;
mod hanoi;
mod picture;
mod player;
pub(crate) mod plot;
pub mod steiner;

pub use picture::{Format, Picture};

/// Replaces the characters that XML forbids even as references.
fn printable(text: &str) -> String {
    let is_forbidden =
        |character| matches!(character, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, "\u{fffd}")
}

/// Makes any text safe as the content of an element or of a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in printable(text).chars() {
        match character {
            '&' | '<' | '>' | '"' | '\'' => safe.push_str(&format!("&#{};", character as u32)),
            _ => safe.push(character),
        }
    }
    safe
}
