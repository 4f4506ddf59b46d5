//! `orbitry completions` and `orbitry man`

use std::fs;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::Cli;
use crate::context::Context;
use crate::pictures::unwritable;
use crate::plugins::{Error, Result};
use crate::status::Status;

/// Print a script that completes commands and options in a shell
#[derive(Args)]
#[command(after_help = "\
Example:
  orbitry completions bash > ~/.local/share/bash-completion/completions/orbitry")]
pub(crate) struct Completions {
    /// The shell to write for
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        refuse_json(context)?;
        let problems = context.registry.plugins().filter(|plugin| plugin.contest().is_some());
        let problems = PossibleValuesParser::new(problems.map(|plugin| plugin.about().name));
        let offer = |arg: Arg| match arg.get_id() == "problem" {
            true => arg.value_parser(problems.clone()),
            false => arg,
        };
        let mut command = Cli::command().mut_subcommands(|job| job.mut_args(offer));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "orbitry", &mut script);
        context.console.lines(&script).map(|()| Status::Done)
    }
}

/// Print the man page, or write one for each command
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry man | man -l -
  orbitry man ~/.local/share/man/man1")]
pub(crate) struct Manual {
    /// The folder to write all the pages to
    dir: Option<PathBuf>,
}

impl Manual {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        refuse_json(context)?;
        let command = Cli::command().disable_help_subcommand(true);
        if let Some(dir) = &self.dir {
            let written =
                fs::create_dir_all(dir).and_then(|()| clap_mangen::generate_to(command, dir));
            written.map_err(|error| unwritable(dir, &error))?;
        } else {
            let mut page = Vec::new();
            Man::new(command).render(&mut page)?;
            context.console.lines(&page)?;
        }
        Ok(Status::Done)
    }
}

fn refuse_json(context: &Context<'_>) -> Result<()> {
    match context.console.is_json() {
        true => Err(Error::input("this command has no JSON form").at("--json", None)),
        false => Ok(()),
    }
}
