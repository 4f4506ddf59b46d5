//! Diggers on a field, each facing one way, with nobody in the path of a flying hoe.

mod construction;
mod contest;
mod rules;

use crate::placement::Problem;
use crate::{About, Arguments, Contest, Instance, Plugin, Result, Shape};

pub(crate) struct FieldPlugin;

impl Plugin for FieldPlugin {
    fn about(&self) -> About {
        About::new("field", "N or RxC", "T turns a field of diggers, and M mirrors it")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let (rows, columns) = arguments.sides(2..=Problem::MAX_SIDE)?;
        shape.placement(rules::Field { rows, columns }.problem())
    }

    fn contest(&self) -> Option<&dyn Contest> {
        Some(&contest::Diggers)
    }
}
