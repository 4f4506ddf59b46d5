//! The words of a GAP script.

use crate::Source;

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) line: usize,
    /// A name, a number, a string or a symbol. It is empty at the end of the file.
    pub(super) text: &'a str,
}

/// A place in a script. A copy looks ahead.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '@'
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { rest: source.text().trim_end(), line: 1 }
    }

    pub(super) fn peek(mut self) -> Token<'a> {
        self.take()
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.take().text == text;
        if found {
            *self = ahead;
        }
        found
    }

    pub(super) fn take(&mut self) -> Token<'a> {
        loop {
            self.advance(self.rest.len() - self.rest.trim_start().len());
            if !self.rest.starts_with('#') {
                break;
            }
            self.advance(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
        let (rest, line) = (self.rest, self.line);
        let length = match rest.chars().next() {
            None => 0,
            Some('"') => string_length(rest),
            Some(c) if is_in_name(c) => rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()),
            Some(_) if rest.starts_with(":=") || rest.starts_with("..") => 2,
            Some(c) => c.len_utf8(),
        };
        Token { line, text: self.advance(length) }
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(length);
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        passed
    }
}

/// The length of the string that opens `text`, with its quotes.
fn string_length(text: &str) -> usize {
    let mut escaped = true;
    let end = text.find(|c| {
        let closes = c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    });
    end.map_or(text.len(), |end| end + 1)
}
