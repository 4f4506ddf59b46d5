//! Finds the puzzle that a name stands for: a plugin, or a definition file.

use std::path::Path;

use itertools::Itertools;

use crate::{Arguments, Contest, Error, Instance, Plugin, Result, Shape, Source, formats};

/// A set of plugins, each under its own name. The default is empty.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_plugins::{Registry, Shape};
///
/// let stack = Registry::builtin().open("pancake:4", &Shape::default())?;
/// let flips = stack.moves().parse("P3 P4")?;
/// assert_eq!(stack.apply(None, &flips, &Control::default())?, "4 1 2 3");
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
#[derive(Default)]
pub struct Registry(Vec<Box<dyn Plugin>>);

impl Registry {
    /// Adds a plugin, in place of any that has its name.
    #[must_use]
    pub fn with(mut self, plugin: impl Plugin + 'static) -> Self {
        self.0.retain(|other| other.about().name != plugin.about().name);
        self.0.push(Box::new(plugin));
        self
    }

    /// The plugins, in the order in which they were added.
    pub fn plugins(&self) -> impl Iterator<Item = &dyn Plugin> {
        self.0.iter().map(Box::as_ref)
    }

    fn find(&self, name: &str) -> Option<&dyn Plugin> {
        self.plugins().find(|plugin| plugin.about().name == name)
    }

    /// Opens `name`, `name:arguments`, the path of a definition file, or `-` for TOML on standard
    /// input. A plugin's name wins over a path.
    ///
    /// # Errors
    /// There is no such plugin or file, or it is bad, or `shape` does not fit it.
    pub fn open(&self, puzzle: &str, shape: &Shape) -> Result<Box<dyn Instance>> {
        let (name, arguments) = puzzle.split_once(':').unwrap_or((puzzle, ""));
        if let Some(plugin) = self.find(name) {
            return plugin.open(Arguments::new(arguments), shape).map_err(|e| e.at(puzzle, None));
        }
        if puzzle != "-" && !Path::new(puzzle).exists() {
            let names = self.plugins().map(|plugin| plugin.about().name).join(", ");
            let cause = format!("no such file or plugin: the plugins are {names}");
            return Err(Error::input(cause).at(puzzle, None));
        }
        formats::open(&Source::open(puzzle)?, shape)
    }

    /// The contest problem of the plugin called `name`.
    ///
    /// # Errors
    /// There is none.
    pub fn contest(&self, name: &str) -> Result<&dyn Contest> {
        self.find(name).and_then(Plugin::contest).ok_or_else(|| {
            let problems = self.plugins().filter(|plugin| plugin.contest().is_some());
            let names = problems.map(|plugin| plugin.about().name).join(", ");
            Error::input(format!("no contest problem is called `{name}`: there are {names}"))
        })
    }
}
