//! The words of a GAP script.

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) line: usize,
    /// A name, a number, a string or a symbol. It is empty at the end of the file.
    pub(super) text: &'a str,
}

impl Token<'_> {
    pub(super) fn is_number(self) -> bool {
        !self.text.is_empty() && self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub(super) fn is_keyword(self) -> bool {
        matches!(
            self.text,
            "and"
                | "break"
                | "continue"
                | "do"
                | "elif"
                | "else"
                | "end"
                | "false"
                | "fi"
                | "for"
                | "function"
                | "if"
                | "in"
                | "local"
                | "mod"
                | "not"
                | "od"
                | "or"
                | "repeat"
                | "return"
                | "then"
                | "true"
                | "until"
                | "while"
        )
    }

    pub(super) fn is_name(self) -> bool {
        self.text.starts_with(is_in_name) && !self.is_number() && !self.is_keyword()
    }
}

/// A place in a script. A clone looks ahead.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '@'
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text.trim_end(), line: 1 }
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.clone().pop()
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let mut ahead = self.clone();
        let found = ahead.pop().text == text;
        if found {
            *self = ahead;
        }
        found
    }

    pub(super) fn pop(&mut self) -> Token<'a> {
        loop {
            self.advance(self.rest.len() - self.rest.trim_start().len());
            if !self.rest.starts_with('#') {
                break;
            }
            self.advance(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
        let rest = self.rest;
        let line = self.line;
        let length = match rest.as_bytes() {
            [b'"', b'"', b'"', ..] => rest[3..].find("\"\"\"").map_or(rest.len(), |end| end + 6),
            [b'"', ..] => string_length(rest),
            [b'\'', b'\\', b' '..=b'~', b'\'', ..] => 4,
            [b'\'', b' '..=b'~', b'\'', ..] => 3,
            [b':', b'=', ..] | [b'.', b'.', ..] | [b'-', b'>', ..] => 2,
            _ if rest.starts_with(is_in_name) => {
                rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())
            }
            _ => rest.chars().next().map_or(0, char::len_utf8),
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

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        Some(self.pop()).filter(|token| !token.text.is_empty())
    }
}

/// The length of the string that opens `text`, with its quotes. None goes on past its line.
fn string_length(text: &str) -> usize {
    let mut escaped = true;
    let end = text.find(|c| {
        let closes = c == '\n' || (c == '"' && !escaped);
        escaped = c == '\\' && !escaped;
        closes
    });
    end.map_or(text.len(), |end| end + 1)
}
