//! What a command has to work with.

use crate::console::Console;
use crate::engine::{Cache, Control};
use crate::plugins::Registry;

pub(crate) struct Context<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) console: &'a Console,
    pub(crate) limits: Control,
    pub(crate) cache: Option<Cache>,
}

impl Context<'_> {
    /// The limits for a job that starts now, which cannot count on the memory that is held already.
    pub(crate) fn control(&self) -> Control {
        self.limits.remaining()
    }
}
