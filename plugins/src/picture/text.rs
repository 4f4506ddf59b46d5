//! Users' text, made safe to show.

/// `text` with its control characters spelt out, and the two other characters that XML forbids.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let is_hidden = c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        if is_hidden { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}
