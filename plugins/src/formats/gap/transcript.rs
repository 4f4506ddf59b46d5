//! What GAP would read of a text that may have been copied from its terminal.

use super::tokens::Tokens;

/// The input in `text`: without prompts or what GAP printed in reply, and with each line that ends
/// in a backslash joined to the next. The other lines keep their numbers.
pub(super) fn input(text: &str) -> String {
    let is_session = text.lines().any(|line| after_prompt(line).is_some());
    let mut input = Input::default();
    let mut lines = text.lines().map(str::trim_end).peekable();
    while let Some(line) = lines.next() {
        if let Some(typed) = after_prompt(line) {
            // `?` asks for help, and needs no semicolon.
            input.push(if typed.starts_with('?') { "" } else { typed });
        } else if let Some(typed) = after_continuation(line) {
            input.push(typed);
        } else if is_session && !input.is_open {
            let mut reply = vec![line];
            reply.extend(std::iter::from_fn(|| lines.next_if(|next| after_prompt(next).is_none())));
            input.push_unprompted(&reply);
        } else {
            input.push(line);
        }
    }
    input.text
}

fn after_prompt(line: &str) -> Option<&str> {
    let (prompt, typed) = line.trim_start().split_once('>')?;
    (prompt == "gap" || prompt == "brk").then_some(typed.trim_start())
}

fn after_continuation(line: &str) -> Option<&str> {
    let typed = line.trim_start().strip_prefix('>')?;
    Some(typed.strip_prefix(' ').unwrap_or(typed))
}

#[derive(Default)]
struct Input {
    text: String,
    /// The line breaks that backslashes have put off.
    owed: usize,
    /// Whether a statement has been started and not ended.
    is_open: bool,
}

impl Input {
    fn push(&mut self, line: &str) {
        if let Some(last) = Tokens::new(line).last() {
            self.is_open = last.text != ";";
        }
        if let Some(start) = line.strip_suffix('\\') {
            self.text += start;
            self.owed += 1;
        } else {
            self.text += line;
            self.text += &"\n".repeat(std::mem::take(&mut self.owed) + 1);
        }
    }

    /// Adds the lines between a whole statement and the next prompt. They are a reply, unless they
    /// hold a statement of their own.
    fn push_unprompted(&mut self, lines: &[&str]) {
        let is_typed = |line: &&str| {
            Tokens::new(line).any(|token| token.text == ";")
                || Tokens::new(line).nth(1).is_some_and(|token| token.text == ":=")
        };
        let is_reply = !lines.iter().any(is_typed);
        for line in lines {
            self.push(if is_reply { "" } else { after_continuation(line).unwrap_or(line) });
        }
        if std::mem::take(&mut self.is_open) {
            self.text.push(';');
        }
    }
}
