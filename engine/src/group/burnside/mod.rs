//! Counts colourings up to a group by Burnside's lemma: the number of orbits is the mean number of
//! colourings that an element fixes, and that depends only on the element's cycle type.
//!
//! So the work is to know the types without listing the group. Where the points are the `crossings`
//! of lines, their types follow from those on the lines. Giants are summed by a recurrence, in
//! `painter`, and leave a few `terms`. Whatever has no structure is tallied in `classes`.

mod classes;
mod cycle_type;
mod exchange;
mod painter;
mod terms;

use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::{gcd, lcm};
use rayon::prelude::*;

use self::cycle_type::CycleType;
use self::exchange::Exchanges;
use self::painter::{Painter, Ways};
use self::terms::{Giant, Points, Term};
use super::crossings::Crossings;
use super::factorial::factorial;
use super::{Count, CountError, Cycles, Palette};
use crate::{Control, Stop};

/// The largest cyclic group that is summed power by power.
const MAX_CYCLIC: usize = 1 << 20;
/// Roughly the nanoseconds of the least sum, for one type of exchange.
const ROUND_COST: f64 = 1e5;

/// Counts the colourings of at least `degree` points, in all and up to the group that `generators`
/// generate. Colours are exchanged only if the palette says so.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::{Palette, count};
///
/// let turn = ["(1 2 3 4 5 6)".parse()?];
/// let necklaces = count(6, &turn, &Palette::exactly(vec![3, 3]), &Control::default())?;
/// assert_eq!((necklaces.total, necklaces.classes), (20u8.into(), 4u8.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The palette does not fit, the count is out of reach, or a limit came first.
pub fn count(
    degree: usize,
    generators: &[Cycles],
    palette: &Palette,
    control: &Control,
) -> Result<Count, CountError> {
    let degree = generators.iter().map(Cycles::degree).fold(degree, usize::max);
    palette.check(degree)?;
    let painter =
        Painter::new(&Exchanges::new(palette, palette.colours).identity().pots, degree, control);
    let total = painter.finish(&painter.start(), &CycleType::uniform(1, degree))?;
    if painter.colours <= 1 {
        return Ok(Count { classes: total.clone(), total });
    }
    control.check()?;
    let moved = generators.iter().flat_map(Cycles::arrows).map(|arrow| arrow.0);
    let moved = moved.sorted_unstable().dedup().collect_vec();
    let generators = generators.iter().map(|g| terms::restricted(g.arrows(), &moved));
    let generators = generators.filter(|generator| generator.degree() > 0).collect_vec();
    let structure = Structure::find(moved.len(), &generators, painter.colours, control)?;
    let still = CycleType::uniform(1, degree - moved.len());
    let exchanges = Exchanges::new(palette, palette.usable(degree));
    let rounds = exchanges.estimate();
    require_feasible(rounds * ROUND_COST, || {
        format!("the colours are exchanged in {rounds:.0e} ways")
    })?;
    let mut classes = BigUint::ZERO;
    for exchange in exchanges.types() {
        let painter = Painter::new(&exchange.pots, degree, control);
        let sum = Sum { painter, still: &still, rounds, control };
        let Structure { giants, terms, .. } = &structure;
        let fixed = match &structure.crossings {
            Some(crossings) => sum.on_lines(crossings.rows, giants, terms)?,
            None => sum.on_points(giants, terms)?,
        };
        classes += fixed * exchange.alike;
    }
    Ok(Count { total, classes: classes / exchanges.order() })
}

/// A group as Burnside's sum needs it: on its lines if it has any, and else on its points.
struct Structure {
    crossings: Option<Crossings>,
    giants: Vec<Giant>,
    terms: Vec<Term>,
}

impl Structure {
    fn find(
        degree: usize,
        generators: &[Cycles],
        colours: usize,
        control: &Control,
    ) -> Result<Self, CountError> {
        if let Some(terms) = cyclic(generators) {
            return Ok(Self { crossings: None, giants: Vec::new(), terms });
        }
        let crossings = Crossings::find(degree, generators, control)?;
        let (giants, terms) = match &crossings {
            Some(Crossings { lines, rows, generators, .. }) => terms::find(
                *lines,
                generators,
                Points::Lines { split: rows.unwrap_or(*lines) },
                control,
            )?,
            None => terms::find(degree, generators, Points::Coloured { colours }, control)?,
        };
        Ok(Self { crossings, giants, terms })
    }
}

/// The terms of a group with at most one generator, which need no chain however long its cycles.
fn cyclic(generators: &[Cycles]) -> Option<Vec<Term>> {
    let cycles = generators.iter().at_most_one().ok()?.into_iter().flat_map(Cycles::iter);
    let cycles: CycleType = cycles.map(|cycle| (cycle.len(), 1)).collect();
    let small = |order, (length, _)| Some(lcm(order, length)).filter(|&n| n <= MAX_CYCLIC);
    let order = cycles.runs().try_fold(1, small)?;
    let term = |(power, elements): (usize, usize)| Term {
        sides: [cycles.power(power), CycleType::default()],
        sums: Vec::new(),
        elements: elements.into(),
    };
    Some((1..=order).counts_by(|power| gcd(power, order)).into_iter().map(term).collect())
}

/// Passes work that is estimated at so many nanoseconds, unless that is too many.
fn require_feasible(cost: f64, reason: impl FnOnce() -> String) -> Result<(), CountError> {
    if cost <= crate::control::MAX_COUNT_NANOS {
        Ok(())
    } else {
        Err(CountError::OutOfReach(reason()))
    }
}

fn order(terms: &[Term]) -> BigUint {
    terms.iter().map(|term| &term.elements).sum()
}

/// The sum for one exchange of colours, which is the number of orbits that it keeps.
struct Sum<'a> {
    painter: Painter<'a>,
    /// The points that nothing moves.
    still: &'a CycleType,
    /// How many such sums there are.
    rounds: f64,
    control: &'a Control,
}

impl Sum<'_> {
    /// The orbits of a group that acts on the coloured points themselves.
    fn on_points(&self, giants: &[Giant], terms: &[Term]) -> Result<BigUint, CountError> {
        let painter = &self.painter;
        let rest = |term: &Term| term.sides[0].plus(self.still);
        if giants.is_empty() {
            return self.listed(terms, rest);
        }
        let stages = giants.iter().enumerate().map(|(index, &giant)| {
            (giant, CycleType::uniform(1, giant.copies), index + 1 == giants.len())
        });
        let stages = stages.collect_vec();
        let spreading =
            stages.iter().map(|(g, across, last)| painter.spread_cost(*g, across, *last));
        let spreading: f64 = spreading.sum();
        let cost = |term| painter.paint_cost(rest(term).cycles()) + spreading;
        self.mean(terms, terms.iter().map(cost).sum(), |term| {
            let mut ways = painter.paint(&painter.start(), &rest(term))?;
            for ((giant, across, last), &sums) in stages.iter().zip(&term.sums) {
                ways = std::mem::take(painter.spread(&ways, *giant, across, *last)?.get(sums));
            }
            Ok(ways.values().sum())
        })
    }

    /// The orbits of a group that is given by its action on lines.
    fn on_lines(
        &self,
        rows: Option<usize>,
        giants: &[Giant],
        terms: &[Term],
    ) -> Result<BigUint, CountError> {
        let painter = &self.painter;
        let start = self.painter.start();
        let pairs = |vertices: &CycleType| vertices.on_pairs().plus(self.still);
        let spread = |columns: Giant, rows: &CycleType| {
            painter.spread(&painter.paint(&start, self.still)?, columns, rows, true)
        };
        let total = |ways: &Ways| ways.values().sum::<BigUint>();
        match (rows, giants) {
            (None, []) => self.listed(terms, |term| pairs(&term.sides[0])),
            (None, &[vertices, ..]) => {
                let cost = painter.finish_cost(&pairs(&CycleType::typical(vertices.size)));
                self.by_type(vertices, terms, cost, |vertices, terms| {
                    let elements: BigUint = terms.iter().map(|term| &term.elements).sum();
                    Ok(painter.finish(&start, &pairs(vertices))? * elements)
                })
            }
            (Some(_), []) => {
                self.listed(terms, |Term { sides: [a, b], .. }| a.times(b).plus(self.still))
            }
            (Some(_), &[columns]) => {
                // The giant's own side is empty.
                let rows = |Term { sides: [a, b], .. }: &Term| a.plus(b);
                let cost = terms.iter().map(|term| painter.spread_cost(columns, &rows(term), true));
                self.mean(terms, cost.sum(), |term| {
                    Ok(total(spread(columns, &rows(term))?.get(term.sums[0])))
                })
            }
            (Some(_), &[rows, columns, ..]) => {
                let cost = painter.spread_cost(columns, &CycleType::typical(rows.size), true);
                self.by_type(rows, terms, cost, |rows, terms| {
                    let mut ways = spread(columns, rows)?;
                    Ok(terms.iter().map(|t| total(ways.get(t.sums[1])) * &t.elements).sum())
                })
            }
        }
    }

    /// The mean over terms of which `cycles` gives the whole type.
    fn listed(
        &self,
        terms: &[Term],
        cycles: impl Fn(&Term) -> CycleType + Sync,
    ) -> Result<BigUint, CountError> {
        let cost = terms.iter().map(|term| self.painter.finish_cost(&cycles(term))).sum();
        self.mean(terms, cost, |term| self.painter.finish(&self.painter.start(), &cycles(term)))
    }

    fn mean(
        &self,
        terms: &[Term],
        cost: f64,
        fixed: impl Fn(&Term) -> Result<BigUint, Stop> + Sync,
    ) -> Result<BigUint, CountError> {
        require_feasible(self.rounds * cost, || self.too_long())?;
        let share = |term: &Term| Ok(fixed(term)? * &term.elements);
        Ok(self.add_up(terms.iter(), terms.len() as f64, share)? / order(terms))
    }

    /// The mean over the terms and over each cycle type of the first giant, at `cost` a type.
    /// `fixed` adds up the terms that have the type's parity.
    fn by_type(
        &self,
        Giant { size, .. }: Giant,
        terms: &[Term],
        cost: f64,
        fixed: impl Fn(&CycleType, &[&Term]) -> Result<BigUint, Stop> + Sync,
    ) -> Result<BigUint, CountError> {
        let types = CycleType::estimate(size);
        require_feasible(self.rounds * types * cost, || {
            let sum = format!("the group permutes {size} lines or vertices, in {types:.0e} types");
            format!("{sum} of cycles, and {}", self.too_long())
        })?;
        let by_parity = [false, true]
            .map(|odd| terms.iter().filter(|term| term.sums[0].odd == odd).collect_vec());
        let factorial = factorial(size);
        let sum = self.add_up(CycleType::all(size), types, |cycles| {
            let terms = &by_parity[usize::from(cycles.is_odd())];
            Ok(fixed(&cycles, terms)? * (&factorial / cycles.centraliser()))
        })?;
        Ok(sum * 2u8 / (factorial * order(terms)))
    }

    fn add_up<T: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        about: f64,
        share: impl Fn(T) -> Result<BigUint, Stop> + Sync,
    ) -> Result<BigUint, Stop> {
        let done = AtomicU64::new(0);
        let shares = items.par_bridge().map(|item| {
            self.control.check()?;
            self.control.progress("summing", done.fetch_add(1, Ordering::Relaxed), about as u64);
            share(item)
        });
        shares.try_reduce(BigUint::default, |a, b| Ok(a + b))
    }

    fn too_long(&self) -> String {
        let content = if self.painter.has_content() { " with this content" } else { "" };
        format!("Burnside's sum would take too long{content}")
    }
}
