//! Paints results: boards on a terminal, graphs as DOT, and answers as a web page.
//!
//! Names and labels are the user's, so each painter escapes them for its own format.

pub(crate) mod dot;
mod file;
mod page;
pub(crate) mod terminal;

pub(crate) use self::file::{OutputFile, unwritable};
pub(crate) use self::page::Page;
