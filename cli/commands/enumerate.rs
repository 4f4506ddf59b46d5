//! `orbitry enumerate`

use std::sync::{Mutex, PoisonError};

use clap::Args;
use serde_json::json;

use super::canon::FormName;
use super::count::Subject;
use crate::context::Context;
use crate::plugins::Result;
use crate::status::Status;

/// Print one colouring or solution of each class under the moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry enumerate graph:5 --colours 2
  orbitry enumerate graph:9 --colours 2 --form fast --graph6
  orbitry enumerate necklace:8 --colours 2 --content 3,5
  orbitry enumerate sudoku:2x3")]
pub(crate) struct Enumerate {
    #[command(flatten)]
    subject: Subject,
    /// Which member of each class is printed; the fast ones come in any order, from all threads
    #[arg(long, default_value = "least")]
    form: FormName,
    /// Print the colourings of graph:N as graph6, with the second colour for an edge
    #[arg(long, requires = "colours")]
    graph6: bool,
}

impl Enumerate {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let Context { console, .. } = context;
        self.subject.with(context, self.graph6, |puzzle, classes| {
            let mut print = |state: &str| match self.graph6 {
                true => console.print(state, &json!({ "state": state })),
                false => console.state(puzzle, state),
            };
            let control = &context.control();
            match self.form {
                FormName::Least => classes.enumerate(control, &mut print),
                FormName::Fast if console.is_plain() => {
                    classes.enumerate_fast(control, &|lines| console.lines(lines.as_bytes()))
                }
                FormName::Fast => {
                    let print = Mutex::new(print);
                    let turn = || print.lock().unwrap_or_else(PoisonError::into_inner);
                    classes
                        .enumerate_fast(control, &|lines| lines.lines().try_for_each(&mut *turn()))
                }
            }
        })?;
        Ok(Status::Done)
    }
}
