//! What a command has to work with.

use crate::console::Console;
use crate::engine::{Cache, Control};
use crate::plugins::Registry;

pub(crate) struct Context<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) console: &'a Console,
    pub(crate) control: Control,
    pub(crate) cache: Option<Cache>,
}
