//! Adds a puzzle, and gets the whole command line for it.
//!
//! `cargo run --release --example new_puzzle -- bfs shuffle:10`

use orbitry::engine::group::Gather;
use orbitry::engine::puzzle::Puzzle;
use orbitry::plugins::{About, Arguments, Instance, Plugin, Registry, Result, Shape};

/// A deck of cards, and the two moves of a card trick.
struct Shuffle;

impl Plugin for Shuffle {
    fn about(&self) -> About {
        About::new("shuffle", "N", "F riffles a deck of N cards perfectly; C cuts off the top card")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let cards = arguments.number(2..=1000)?;
        let riffle = Gather::new((0..cards).map(|card| card / 2 + card % 2 * cards.div_ceil(2)))?;
        let cut = Gather::new((1..cards).chain([0]))?;
        let deck = Puzzle::builder().slots(cards).generator("F", riffle).generator("C", cut);
        shape.permutation(deck.build()?)
    }
}

fn main() -> std::process::ExitCode {
    orbitry::run(Registry::builtin().with(Shuffle))
}
