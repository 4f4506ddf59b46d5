//! The search against trying every subset, and the checker against proofs that are wrong.

use std::time::Duration;

use itertools::Itertools;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::hypergraph::Hypergraph;
use super::walk::{Root, Tree};
use super::*;
use crate::group::{Count, Cycles};
use crate::{Control, Stop};

/// Choices round a ring, which conflict at some distances.
struct Ring {
    size: usize,
    clashes_at: Vec<bool>,
    quotas: Vec<Quota>,
}

impl Rules for Ring {
    fn choices(&self) -> usize {
        self.size
    }

    fn conflict(&self, a: usize, b: usize) -> bool {
        self.clashes_at[a.abs_diff(b)]
    }

    fn quotas(&self) -> &[Quota] {
        &self.quotas
    }
}

impl Ring {
    fn new(size: usize, distances: &[usize]) -> Self {
        let clashes = |own| distances.contains(&own) || distances.contains(&(size - own));
        Self { size, clashes_at: (0..size).map(clashes).collect(), quotas: Vec::new() }
    }

    /// Each turn of the ring keeps its quotas too.
    fn random(size: usize, rng: &mut impl Rng) -> Self {
        let distances = (1..=size / 2).filter(|_| rng.random_bool(0.15)).collect_vec();
        let mut ring = Self::new(size, &distances);
        for _ in 0..rng.random_range(0..4) {
            let count = rng.random_range(2..=4);
            let choices = (0..size).sample(rng, count);
            let most = rng.random_range(1..count).max(count - 2);
            let turned = |by| Quota::new(most, choices.iter().map(|own| (own + by) % size));
            ring.quotas.extend((0..size).map(turned));
        }
        ring
    }

    fn allows(&self, set: &[usize]) -> bool {
        let taken = |quota: &Quota| set.iter().filter(|own| quota.choices.contains(own)).count();
        set.iter().tuple_combinations().all(|(&a, &b)| !self.conflict(a, b))
            && self.quotas.iter().all(|quota| taken(quota) <= quota.most)
    }
}

fn verdict(rules: &Ring, proof: &str) -> Result<Verdict, ProofError> {
    let control = Control::default();
    let mut checker = Checker::new(rules, &control);
    proof.lines().try_for_each(|line| checker.read(line))?;
    checker.verdict()
}

#[test]
fn the_optimum_and_the_counts_agree_with_trying_every_subset() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let control = &Control::default();
    for size in (1..=11).cycle().take(110) {
        let ring = Ring::random(size, rng);
        let all = (0..size).powerset().filter(|set| ring.allows(set)).collect_vec();
        let best = maximise(&ring, control).unwrap();
        assert_eq!([best.solution.len(), best.bound], [all[all.len() - 1].len(); 2]);
        assert!(ring.allows(&best.solution));
        let proved = verdict(&ring, &best.proof.to_string()).unwrap();
        assert_eq!([proved.value, proved.bound], [best.bound; 2]);

        let wanted = rng.random_range(0..=best.bound + 1);
        let sets = all.into_iter().filter(|set| set.len() == wanted).collect_vec();
        let turned = |set: &[usize], by| set.iter().map(|c| (c + by) % size).sorted().collect_vec();
        let classes = sets.iter().map(|set| (0..size).map(|by| turned(set, by)).min()).unique();
        let counted =
            count(&ring, wanted, &[Cycles::new([Vec::from_iter(0..size)]).unwrap()], control);
        assert_eq!(counted, Ok(Count::new(sets.len(), classes.count())));

        let mut listed = Vec::new();
        let list = |set: &[usize]| {
            listed.push(set.to_vec());
            Ok::<(), Stop>(())
        };
        solutions(&ring, wanted, control, list).unwrap();
        assert_eq!(listed.into_iter().sorted().collect_vec(), sets);

        let root = &Root::new(Hypergraph::new(&ring, control).unwrap(), control).unwrap();
        let tree = Tree { root, size: wanted, tie: None, symmetries: None, control };
        let mut order = ring.order();
        order.shuffle(rng);
        assert_eq!(sweep::count(tree, &order, f64::MAX), Ok(Some(sets.len().into())));
    }
}

/// The independence numbers of Paley graphs, from Shearer's table.
#[test]
fn long_proofs_are_shared_among_threads_and_cite_symmetries() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for (prime, most) in [(101, 5), (193, 7)] {
        let squares = (1..prime).map(|root| root * root % prime).unique().collect_vec();
        let paley = Ring::new(prime, &squares);
        let best = pool.install(|| maximise(&paley, &Control::default())).unwrap();
        assert_eq!([best.solution.len(), best.bound], [most; 2]);
        assert!(prime < 193 || best.proof.to_string().contains("empty ("));
    }
}

#[test]
fn a_limit_leaves_a_solution_and_a_bound_that_are_proved() {
    let ring = Ring::new(9, &[1]);
    let free = Control::default;
    for (control, stop) in
        [(free().with_time(Duration::ZERO), Stop::Time), (free().with_memory(0), Stop::Memory)]
    {
        let best = maximise(&ring, &control).unwrap();
        assert_eq!(best.stop, Some(stop));
        assert_eq!(verdict(&ring, &best.proof.to_string()).unwrap().bound, best.bound);
    }
}

#[test]
fn a_construction_must_meet_its_cover() {
    let ring = Ring::new(4, &[1]);
    let pairs = |first| vec![Quota::new(1, [0, first]), Quota::new(1, [3, 3 - first])];
    let proved = |solution: &[usize], cover| {
        prove(&ring, solution.to_vec(), cover, &Control::default()).map(|best| best.bound).ok()
    };
    assert_eq!(proved(&[2, 0], pairs(1)), Some(2));
    assert_eq!([proved(&[0], pairs(1)), proved(&[0, 1], pairs(1))], [None; 2]);
    assert_eq!(proved(&[0, 2], pairs(2)), None);
}

#[test]
fn the_checker_refuses_each_kind_of_false_step() {
    let mut ring = Ring::new(5, &[1]);
    let checked = |ring: &Ring, steps: &str| {
        verdict(ring, &format!("orbitry-proof 1\n{}", steps.replace(" / ", "\n")))
    };
    let edges =
        (1..=5).map(|own| format!("quota {own} allows 1: {own} {}", own % 5 + 1)).join(" / ");
    for right in [
        "bound 2 / fill 1 / cover 3 4 / empty (1 2 3 4 5) / cover",
        "bound 2 / quota 7 allows 2: 1 2 3 4 5 / cover @7",
        &format!("bound 2 / {edges} / weigh 2: 1@1 1@2 1@3 1@4 1@5 / weighed"),
    ] {
        assert_eq!(checked(&ring, right), Ok(Verdict { value: 0, bound: 2 }), "{right}");
    }
    for (wrong, fault) in [
        ("bound 2 / cover 1 2, 3 4", "room for 3"),
        ("bound 2 / cover 1 2 3, 4 5", "1 3 can be made together"),
        ("bound 2 / cover 1 2, 3 3", "named twice"),
        ("bound 2 / cover 1 6", "no choice 6"),
        ("bound 2 / cover @1", "no quota"),
        ("bound 2 / fill 1 / cover 3 4", "ends before"),
        ("bound 2 / fill 1 / empty", "no `fill`"),
        ("bound 2 / fill 1 / fill 2", "not free"),
        ("bound 2 / fill 1 / cover 3 4 / empty (1 2)", "changes a conflict"),
        ("bound 3 / fill 1 / fill 3 / cover / empty (1 2 3 4 5)", "changes the case"),
        ("bound 5 / cover / cover", "settled already"),
        ("bound 5 / cover / bound 1", "not a step"),
        ("bound 5 / cover / solution 1 2", "breaks a rule"),
        ("bound 2 / weigh 0:", "zero"),
        ("cover", "`bound` first"),
        (&format!("bound 2 / {edges} / weigh 3: 1@1 1@2 1@3 1@4 1@5 / weighed"), "room for 3"),
    ] {
        let refusal = checked(&ring, wrong).unwrap_err().to_string();
        assert!(refusal.contains(fault), "{wrong}: {refusal}");
    }
    assert!(verdict(&ring, "orbitry-proof 2\nbound 5\ncover").is_err());
    ring.quotas.push(Quota::new(1, [0, 2]));
    let refusal = checked(&ring, "bound 2 / fill 1 / cover / empty (1 2 3 4 5)").unwrap_err();
    assert!(refusal.to_string().contains("changes a quota"), "{refusal}");
}
