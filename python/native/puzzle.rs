//! An opened puzzle, with the jobs whose states are texts.

use numpy::{IntoPyArray, PyArray1};
use orbitry_engine::group::Palette;
use orbitry_engine::num_bigint::BigUint;
use orbitry_engine::rand::SeedableRng;
use orbitry_engine::rand::rngs::Xoshiro256PlusPlus;
use orbitry_engine::search::{AlgorithmOptions, GraphOptions, Listing};
use orbitry_plugins::placement::Best;
use orbitry_plugins::{
    self as library, Canon, CanonOptions, Error, Form, Instance, Registry, ScrambleOptions,
    Scrambler, Source, Under, defaults, formats, picture, reports,
};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::bulk::Bulk;
use crate::error::raise;
use crate::growth::{Growth, Search};
use crate::job::{Limits, seconds};
use crate::solver::{Solutions, Solver};
use crate::symmetries::Symmetries;
use crate::workbench::{Algorithm, Description, Scramble};

/// A graph's labels, its edges as arrays, and SciPy's copy take this many times the memory of finding it.
const GRAPH_COPIES: usize = 4;

#[pyclass(frozen, module = "orbitry._native")]
pub(crate) struct Shape(library::Shape);

#[pymethods]
impl Shape {
    #[new]
    fn new(keywords: Keywords) -> PyResult<Self> {
        let metric = keywords.metric.as_deref().map(str::parse).transpose();
        let shape = library::Shape::default()
            .with_moves(keywords.moves)
            .with_metric(metric.map_err(|error| raise(Error::from(error).of("metric")))?)
            .with_goals(
                keywords.goals.iter().map(|text| Source::new("goal", text.as_str())).collect(),
            )
            .with_any_rotation(keywords.any_rotation)
            .with_only(keywords.only)
            .with_same(keywords.same)
            .with_ignore_twist(keywords.ignore_twist)
            .with_pieces(keywords.pieces)
            .with_until(keywords.until);
        Ok(Self(shape))
    }
}

/// The fields of a shape, as a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Keywords {
    moves: Option<String>,
    metric: Option<String>,
    goals: Vec<String>,
    any_rotation: bool,
    only: Vec<String>,
    same: Vec<Vec<String>>,
    ignore_twist: Vec<String>,
    pieces: Vec<String>,
    until: Option<String>,
}

/// What is known of a puzzle's size, as a dictionary.
#[derive(IntoPyObject)]
struct Info {
    group_order: Option<BigUint>,
    states: Option<BigUint>,
    symmetries: Option<BigUint>,
    inversion: Option<bool>,
    metric: String,
}

/// A placement and what is proved of it, as a dictionary.
#[derive(IntoPyObject)]
struct Placement {
    value: usize,
    bound: usize,
    state: String,
    proof: String,
}

/// The number of nodes, and the tail and the head of each edge.
type Edges<'py> = (usize, Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<u32>>);

#[pyclass(frozen, module = "orbitry._native")]
pub(crate) struct Puzzle(Box<dyn Instance>);

impl Puzzle {
    fn canon(
        &self,
        form: &str,
        under: &str,
        control: &orbitry_engine::Control,
    ) -> library::Result<Box<dyn Canon>> {
        let form = match form {
            "least" => Form::Least,
            "fast" => Form::Fast,
            _ => return Err(Error::input("expected `least` or `fast`").of("form")),
        };
        let under = match under {
            "moves" => Under::Moves,
            "symmetries" => Under::Symmetries,
            _ => return Err(Error::input("expected `moves` or `symmetries`").of("under")),
        };
        self.0.canon(&CanonOptions::default().with_form(form).with_under(under), control)
    }
}

#[pymethods]
impl Puzzle {
    /// Opens a plugin or a file by its name, or else the definition `text` under that name.
    #[new]
    fn new(py: Python<'_>, name: &str, text: Option<&str>, shape: &Shape) -> PyResult<Self> {
        let opened = py.detach(|| match text {
            Some(text) => formats::open(&Source::new(name, text), &shape.0),
            None => Registry::builtin().open(name, &shape.0),
        });
        opened.map(Self).map_err(raise)
    }

    #[getter]
    fn moves(&self) -> Vec<String> {
        self.0.moves().searched().iter().map(|&m| self.0.moves().name(m)).collect()
    }

    fn bulk(&self) -> PyResult<Bulk> {
        Bulk::new(self.0.clone()).map_err(raise)
    }

    fn info(&self, py: Python<'_>, limits: &Limits) -> PyResult<Info> {
        let reports::Info { group_order, states, symmetries, inversion, metric, .. } =
            limits.run(py, |control| self.0.info(control))?;
        Ok(Info { group_order, states, symmetries, inversion, metric: metric.to_string() })
    }

    fn apply(
        &self,
        py: Python<'_>,
        states: Vec<String>,
        moves: &str,
        limits: &Limits,
    ) -> PyResult<Vec<String>> {
        let word = self.0.moves().parse(moves).map_err(raise)?;
        limits.run_on(py, states.len().max(word.len()), |control| {
            let after = |state: &String| {
                control.check()?;
                self.0.apply(Some(state), &word, control)
            };
            states.iter().map(after).collect()
        })
    }

    fn stickers(
        &self,
        py: Python<'_>,
        states: Vec<String>,
        limits: &Limits,
    ) -> PyResult<Vec<String>> {
        limits.run_on(py, states.len(), |control| {
            let written = |state: &String| {
                control.check()?;
                self.0.stickers(state)
            };
            states.iter().map(written).collect()
        })
    }

    fn picture(&self, state: &str) -> PyResult<String> {
        self.0.draw(state).map(|panels| picture::svg(&panels)).map_err(raise)
    }

    fn describe(&self, py: Python<'_>, moves: &str, limits: &Limits) -> PyResult<Description> {
        let word = self.0.moves().parse(moves).map_err(raise)?;
        limits.run_on(py, word.len(), |control| self.0.describe(&word, control).map(Into::into))
    }

    /// With the limit that cut the search short, if one did.
    fn algs(
        &self,
        py: Python<'_>,
        max_moved: usize,
        count: Option<usize>,
        max_depth: Option<usize>,
        limits: &Limits,
    ) -> PyResult<(Vec<Algorithm>, Option<String>)> {
        let options = AlgorithmOptions::new(max_moved).with_count(count).with_max_depth(max_depth);
        let reports::Algorithms { found, stop, .. } =
            limits.run(py, |control| self.0.algorithms(&options, control))?;
        Ok((found.into_iter().map(Into::into).collect(), stop.map(|stop| stop.to_string())))
    }

    fn scrambles(
        &self,
        py: Python<'_>,
        count: usize,
        min_length: usize,
        walk: Option<usize>,
        seed: u64,
        limits: &Limits,
    ) -> PyResult<Vec<Scramble>> {
        limits.run(py, |control| {
            let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
            if let Some(length) = walk {
                return (0..count)
                    .map(|_| self.0.walk(length, rng, control).map(Into::into))
                    .collect();
            }
            let solving = defaults::solve_options().with_batch(count);
            let options =
                ScrambleOptions::default().with_min_length(min_length).with_solving(solving);
            let mut drawn = Vec::new();
            Scrambler::new(&*self.0, &options, control)?.draw(count, rng, control, |scramble| {
                drawn.push(scramble.into());
                Ok(())
            })?;
            Ok(drawn)
        })
    }

    fn bfs(&self, py: Python<'_>, search: Search, limits: &Limits) -> PyResult<Growth> {
        limits.run(py, |control| self.0.bfs(&search.into(), control).map(Growth))
    }

    fn solver(&self, optimal: bool, effort: Option<f64>) -> PyResult<Solver> {
        let mut options = defaults::solve_options().with_optimal(optimal);
        if let Some(effort) = effort {
            options.effort = seconds(effort, "effort")?;
        }
        Ok(Solver::new(self.0.clone(), options))
    }

    fn solutions(
        &self,
        state: String,
        slack: Option<usize>,
        max_depth: Option<usize>,
        limits: &Limits,
    ) -> PyResult<Solutions> {
        let listing =
            Listing::default().with_count(None).with_slack(slack).with_max_depth(max_depth);
        Solutions::start(self.0.clone(), state, listing, limits)
    }

    fn symmetries(&self, py: Python<'_>, limits: &Limits) -> PyResult<Symmetries> {
        limits.run(py, |control| Ok(Symmetries(self.0.symmetries(control)?.into())))
    }

    fn forms(
        &self,
        py: Python<'_>,
        states: Vec<String>,
        form: &str,
        under: &str,
        limits: &Limits,
    ) -> PyResult<Vec<String>> {
        limits.run(py, |control| {
            let canon = self.canon(form, under, control)?;
            let form = |state: &String| {
                let mut text = Vec::new();
                control.check()?;
                canon.form(state, &mut text, control)?;
                Ok(String::from_utf8_lossy(&text).into_owned())
            };
            states.par_iter().map(form).collect()
        })
    }

    fn equiv(
        &self,
        py: Python<'_>,
        first: &str,
        second: &str,
        under: &str,
        limits: &Limits,
    ) -> PyResult<(bool, Option<Vec<String>>)> {
        let way = limits.run(py, |control| {
            self.canon("fast", under, control)?.transporter(first, second, control)
        })?;
        let reports::Equivalence { equivalent, moves, .. } =
            reports::Equivalence::new(self.0.moves(), way);
        Ok((equivalent, moves))
    }

    fn count(
        &self,
        py: Python<'_>,
        colours: Option<u16>,
        limits: &Limits,
    ) -> PyResult<(BigUint, BigUint)> {
        let count = limits.run(py, |control| match colours {
            Some(colours) => self.0.colourings(Palette::any(colours))?.count(control),
            None => self.0.solutions()?.count(control),
        })?;
        Ok((count.total, count.classes))
    }

    /// The best placement so far, and the limit that came before it was proved best.
    fn maximise(&self, py: Python<'_>, limits: &Limits) -> PyResult<(Placement, Option<String>)> {
        let Best { value, bound, state, proof, stop, .. } =
            limits.run(py, |control| self.0.maximiser()?.maximise(control))?;
        let placement = Placement { value, bound, state, proof: proof.to_string() };
        Ok((placement, stop.map(|stop| stop.to_string())))
    }

    fn edges<'py>(
        &self,
        py: Python<'py>,
        classes: bool,
        depth: Option<usize>,
        limits: &Limits,
    ) -> PyResult<Edges<'py>> {
        let options = GraphOptions::default().with_classes(classes).with_depth(depth);
        let options = options.with_max_nodes(u32::MAX as usize - 1);
        let graph = limits.run(py, |control| {
            self.0.graph(&options, &control.clone().with_memory(control.memory() / GRAPH_COPIES))
        })?;
        let ends = graph.raw_edges().iter().map(|edge| [edge.source(), edge.target()]);
        let (tails, heads): (Vec<_>, Vec<_>) =
            ends.map(|[tail, head]| (tail.index() as u32, head.index() as u32)).unzip();
        Ok((graph.node_count(), tails.into_pyarray(py), heads.into_pyarray(py)))
    }
}
