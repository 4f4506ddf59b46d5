//! The canonical forms of `graph:N`, which reads graph6 beside its labels, and may write it.

use std::borrow::Cow;

use itertools::Itertools;
use orbitry_engine::Control;

use super::{Canon, Spelling, Transporter, Witness};
use crate::formats::graph6::Graph6;
use crate::{Error, Result};

pub(super) struct Graphs<'a> {
    pub(super) labelled: Box<dyn Canon + 'a>,
    pub(super) format: Graph6,
    pub(super) writes: bool,
}

impl Graphs<'_> {
    /// A graph has the labels that `enumerate` gives it: 2 for an edge, and 1 for none.
    fn labels<'s>(&self, state: &'s str) -> Result<Cow<'s, str>> {
        let Some(edges) = self.format.read(state) else { return Ok(state.into()) };
        Ok(edges?.into_iter().map(|is_edge| if is_edge { "2 " } else { "1 " }).collect())
    }

    fn graph6(&self, form: &str) -> Result<String> {
        let labels = form.split_whitespace().collect_vec();
        let [none, edge] = if labels.contains(&"0") { ["0", "1"] } else { ["1", "2"] };
        if !labels.iter().all(|label| [none, edge].contains(label)) {
            return Err(Error::input("a graph has only the labels 1 and 2, or 0 and 1"));
        }
        let mut text = String::new();
        self.format.write(|slot| labels[slot] == edge, &mut text);
        Ok(text)
    }
}

impl Canon for Graphs<'_> {
    fn spelling(&self) -> Spelling {
        self.labelled.spelling()
    }

    fn form(&self, state: &str, out: &mut Vec<u8>, control: &Control) -> Result<()> {
        let start = out.len();
        self.labelled.form(&self.labels(state)?, out, control)?;
        if self.writes {
            let form = out.split_off(start);
            out.extend(self.graph6(&String::from_utf8_lossy(&form))?.bytes());
        }
        Ok(())
    }

    fn witness(&self, state: &str, control: &Control) -> Result<Witness> {
        let mut witness = self.labelled.witness(&self.labels(state)?, control)?;
        if self.writes {
            witness.canonical = self.graph6(&witness.canonical)?;
        }
        Ok(witness)
    }

    fn transporter(&self, from: &str, to: &str, control: &Control) -> Result<Option<Transporter>> {
        self.labelled.transporter(&self.labels(from)?, &self.labels(to)?, control)
    }
}
