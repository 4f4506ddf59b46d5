//! `orbitry list`

use clap::Args;
use serde_json::json;

use crate::context::Context;
use crate::plugins::{About, Result};
use crate::status::Status;

/// List the plugins and their arguments
#[derive(Args)]
pub(crate) struct List;

impl List {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let usage = |about: About| match about.arguments {
            "" => about.name.to_owned(),
            arguments => format!("{}:{arguments}", about.name),
        };
        let plugins = || context.registry.plugins();
        let width = plugins().map(|plugin| usage(plugin.about()).len()).max().unwrap_or(0);
        for plugin in plugins() {
            let about = plugin.about();
            let mut object = json!(about);
            object["contest"] = json!(plugin.contest().is_some());
            context
                .console
                .print(format_args!("{:width$}  {}", usage(about), about.summary), &object)?;
        }
        Ok(Status::Done)
    }
}
