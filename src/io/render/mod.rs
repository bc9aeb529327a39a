//! Pictures: SVG and HTML.

pub(crate) mod board;
pub(crate) mod bounds;
pub(crate) mod hanoi;
pub(crate) mod player;
pub(crate) mod plot;
pub mod steiner;

/// Makes any text safe as the content of an element or of a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' | '<' | '>' | '"' | '\'' => safe.push_str(&format!("&#{};", character as u32)),
            // XML forbids these even as references.
            '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}' => safe.push('\u{fffd}'),
            _ => safe.push(character),
        }
    }
    safe
}
