//! The checker of proofs. It reads each line once, and asks only the rules.
//!
//! A proof is a tree, written depth first. `fill` makes a choice and `empty` comes back to rule it out,
//! along with whatever the symmetries that it cites make of it. A leaf shows by the pigeonhole
//! principle that the choices which are still free cannot add enough. `docs/problems.md` has the format.

use std::str::FromStr;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::{Quota, Rules};
use crate::group::Perm;
use crate::{Control, Orbit, Stop};

/// The first line of a proof, with the version of its format.
pub(super) const HEADING: &str = "orbitry-proof 1";

/// The subsets or the lines that are checked between two looks at the clock.
const BATCH: usize = 256;

/// Why a proof was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// A step does not hold, or cannot be read.
    #[error("{0}")]
    Wrong(String),
    /// A limit came first.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

type Result<T> = std::result::Result<T, ProofError>;

macro_rules! require {
    ($holds:expr, $($cause:tt)*) => {
        if !$holds {
            return Err(ProofError::Wrong(format!($($cause)*)));
        }
    };
}

/// What a whole proof has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Some solution has so many choices.
    pub value: usize,
    /// None has more than this.
    pub bound: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Free,
    Filled,
    Empty,
}

/// The solutions that a subtree is about, and the weights that are in force there.
#[derive(Clone)]
struct Case {
    statuses: Vec<Status>,
    scale: u32,
    weights: Arc<[(u32, Arc<Quota>)]>,
}

impl Case {
    fn count(&self, choices: &[usize], status: Status) -> usize {
        choices.iter().filter(|&&choice| self.statuses[choice] == status).count()
    }

    /// Rules out the rest of a quota that is used up.
    fn enforce(&mut self, quota: &Quota) {
        if self.count(&quota.choices, Status::Filled) >= quota.most {
            for &choice in &quota.choices {
                if self.statuses[choice] == Status::Free {
                    self.statuses[choice] = Status::Empty;
                }
            }
        }
    }

    /// The most choices in a solution. Each quota pays its weight for each choice that it can still
    /// take, and a free choice whose quotas weigh less than `scale` pays the rest itself.
    fn bound<'q>(&self, scale: u32, weights: impl Iterator<Item = (u32, &'q Quota)>) -> u128 {
        let due = |&status: &Status| if status == Status::Empty { 0 } else { scale };
        let mut unpaid = self.statuses.iter().map(due).collect_vec();
        let mut paid = 0;
        for (weight, Quota { most, choices }) in weights {
            let room = most.saturating_sub(self.count(choices, Status::Filled));
            paid += u128::from(weight) * room.min(self.count(choices, Status::Free)) as u128;
            for &choice in choices.iter().filter(|&&choice| self.statuses[choice] == Status::Free) {
                unpaid[choice] = unpaid[choice].saturating_sub(weight);
            }
        }
        (paid + unpaid.into_iter().map(u128::from).sum::<u128>()) / u128::from(scale)
    }
}

/// Checks a proof against some rules, a line at a time.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::constraint::{Checker, Rules};
///
/// /// Five seats in a row, of which no two neighbours may be taken.
/// struct Bench;
///
/// impl Rules for Bench {
///     fn choices(&self) -> usize { 5 }
///     fn conflict(&self, a: usize, b: usize) -> bool { a.abs_diff(b) == 1 }
/// }
///
/// let control = Control::default();
/// let mut checker = Checker::new(&Bench, &control);
/// for line in ["orbitry-proof 1", "bound 3", "cover 1 2, 3 4", "solution 1 3 5"] {
///     checker.read(line)?;
/// }
/// assert_eq!(checker.verdict()?.bound, 3);
/// # Ok::<(), orbitry_engine::constraint::ProofError>(())
/// ```
pub struct Checker<'a, R> {
    rules: &'a R,
    /// The rules' quotas that hold each choice.
    quotas_of: HashMap<usize, Vec<&'a Quota>>,
    /// The quotas that the proof has derived, by their names.
    derived: HashMap<usize, Arc<Quota>>,
    /// The case that is being argued, or none after a leaf.
    case: Option<Case>,
    /// The cases above it, each with the choice that was filled there.
    pending: Vec<(Case, usize)>,
    value: usize,
    bound: Option<usize>,
    lines: usize,
    control: &'a Control,
}

impl<'a, R: Rules> Checker<'a, R> {
    /// A checker that has read nothing yet.
    ///
    /// # Panics
    /// A quota of the rules names a choice that they do not have.
    pub fn new(rules: &'a R, control: &'a Control) -> Self {
        let statuses = vec![Status::Free; rules.choices()];
        let mut root = Case { statuses, scale: 1, weights: Arc::default() };
        let mut quotas_of: HashMap<usize, Vec<&Quota>> = HashMap::new();
        for quota in rules.quotas() {
            root.enforce(quota);
            quota.choices.iter().for_each(|&own| quotas_of.entry(own).or_default().push(quota));
        }
        Self {
            rules,
            quotas_of,
            derived: HashMap::new(),
            case: Some(root),
            pending: Vec::new(),
            value: 0,
            bound: None,
            lines: 0,
            control,
        }
    }

    /// Checks the next line. After an error, the checker is of no more use.
    ///
    /// # Errors
    /// The line is wrong, or a limit was reached.
    pub fn read(&mut self, line: &str) -> Result<()> {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        self.lines += 1;
        if self.lines.is_multiple_of(BATCH) {
            self.control.check()?;
        }
        if self.lines == 1 {
            require!(line.split_whitespace().join(" ") == HEADING, "expected `{HEADING}`");
            return Ok(());
        }
        let (step, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match step {
            "bound" if self.bound.is_none() => number(rest).map(|bound| self.bound = Some(bound)),
            "solution" => self.solution(rest),
            "quota" => self.quota(rest),
            "fill" => self.fill(rest),
            "empty" => self.empty(rest),
            "weigh" => self.weigh(rest),
            "weighed" if rest.is_empty() => self.weighed(),
            "cover" => self.cover(rest),
            _ => Err(ProofError::Wrong(format!("this `{step}` is not a step of a proof"))),
        }
    }

    /// What the lines so far have shown.
    ///
    /// # Errors
    /// The tree is not whole.
    pub fn verdict(&self) -> Result<Verdict> {
        let bound = self.bound.filter(|_| self.case.is_none() && self.pending.is_empty());
        let unfinished = || ProofError::Wrong("the proof ends before its last case".into());
        Ok(Verdict { value: self.value, bound: bound.ok_or_else(unfinished)? })
    }

    fn solution(&mut self, text: &str) -> Result<()> {
        let solution = self.choices(text)?;
        require!(!self.excludes(&solution), "the solution breaks a rule");
        self.value = self.value.max(solution.len());
        Ok(())
    }

    fn quota(&mut self, text: &str) -> Result<()> {
        let (heading, choices) = text.split_once(':').unwrap_or((text, ""));
        let (name, most) = heading.split_once("allows").unwrap_or((heading, ""));
        let quota = self.derive(number(most)?, choices)?;
        self.derived.insert(number(name)?, quota.into());
        Ok(())
    }

    fn fill(&mut self, text: &str) -> Result<()> {
        let filled = self.choice(text)?;
        let mut case = self.take_case()?;
        require!(case.statuses[filled] == Status::Free, "choice {} is not free", filled + 1);
        self.pending.push((case.clone(), filled));
        case.statuses[filled] = Status::Filled;
        for (other, status) in case.statuses.iter_mut().enumerate() {
            if *status == Status::Free && self.rules.conflict(filled, other) {
                *status = Status::Empty;
            }
        }
        self.quotas_of(filled).for_each(|quota| case.enforce(quota));
        self.case = Some(case);
        Ok(())
    }

    /// A solution that makes any choice of the orbit has an image that makes the one already tried.
    fn empty(&mut self, text: &str) -> Result<()> {
        let pending = self.pending.pop().filter(|_| self.case.is_none());
        let misplaced = || ProofError::Wrong("no `fill` has just been settled".into());
        let (mut case, filled) = pending.ok_or_else(misplaced)?;
        let mut orbit = vec![filled];
        if !text.is_empty() {
            let cited: Vec<_> =
                text.split(';').map(|own| self.symmetry(own, &case)).try_collect()?;
            let images = |&choice: &usize| cited.iter().map(move |own| own.image(choice));
            orbit = Orbit::new(filled).whole(images).into_points();
        }
        orbit.into_iter().for_each(|choice| case.statuses[choice] = Status::Empty);
        self.case = Some(case);
        Ok(())
    }

    fn weigh(&mut self, text: &str) -> Result<()> {
        let (scale, terms) = text.split_once(':').unwrap_or((text, ""));
        let scale = number(scale)?;
        require!(scale > 0, "the scale is zero");
        let term = |term: &str| {
            let (weight, name) = term.split_once('@').unwrap_or((term, ""));
            Ok((number(weight)?, self.cited(name)?))
        };
        let weights = terms.split_whitespace().map(term).collect::<Result<_>>()?;
        self.case = Some(Case { scale, weights, ..self.take_case()? });
        Ok(())
    }

    fn weighed(&mut self) -> Result<()> {
        let case = self.take_case()?;
        self.settle(case.bound(case.scale, case.weights.iter().map(|term| (term.0, &*term.1))))
    }

    fn cover(&mut self, text: &str) -> Result<()> {
        let case = self.take_case()?;
        let part = |part: &str| match part.trim().strip_prefix('@') {
            Some(name) => self.cited(name),
            None => self.derive(1, part).map(Arc::new),
        };
        let parts: Vec<_> = text.split(',').map(part).try_collect()?;
        self.settle(case.bound(1, parts.iter().map(|quota| (1, &**quota))))
    }

    fn settle(&self, most: u128) -> Result<()> {
        let bound = self.bound.ok_or_else(|| ProofError::Wrong("expected `bound` first".into()))?;
        require!(most <= bound as u128, "this leaves room for {most}, and the bound is {bound}");
        Ok(())
    }

    /// At `most` so many of some choices can be made if one more always breaks a rule.
    fn derive(&self, most: usize, choices: &str) -> Result<Quota> {
        let choices = self.choices(choices)?;
        let holds_all = |given: &Quota| {
            given.most <= most && choices.iter().all(|own| given.choices.binary_search(own).is_ok())
        };
        if most >= choices.len() || self.quotas_of(choices[0]).any(holds_all) {
            return Ok(Quota { most, choices });
        }
        let allowed = |subset: &[usize]| {
            let subset = subset.iter().map(|choice| choice + 1).format(" ");
            ProofError::Wrong(format!("the choices {subset} can be made together"))
        };
        if most == 1 {
            for (done, &a) in choices.iter().enumerate() {
                if done % BATCH == BATCH - 1 {
                    self.control.check()?;
                }
                let apart = |&&b: &&usize| !self.rules.conflict(a, b) && !self.excludes(&[b, a]);
                choices[..done].iter().find(apart).map_or(Ok(()), |&b| Err(allowed(&[b, a])))?;
            }
        } else {
            for (done, subset) in choices.iter().copied().combinations(most + 1).enumerate() {
                if done % BATCH == 0 {
                    self.control.check()?;
                }
                self.excludes(&subset).then_some(()).ok_or_else(|| allowed(&subset))?;
            }
        }
        Ok(Quota { most, choices })
    }

    /// Whether these choices, which are in order, break a rule.
    fn excludes(&self, choices: &[usize]) -> bool {
        let is_passed = |quota: &Quota| {
            quota.choices.iter().filter(|own| choices.binary_search(own).is_ok()).count()
                > quota.most
        };
        choices.iter().tuple_combinations().any(|(&a, &b)| self.rules.conflict(a, b))
            || choices.iter().any(|&choice| self.quotas_of(choice).any(is_passed))
    }

    /// A permutation of the choices that keeps the rules and the `case`.
    fn symmetry(&self, text: &str, case: &Case) -> Result<Perm> {
        let perm = text.parse::<Perm>().map_err(|error| ProofError::Wrong(error.to_string()))?;
        let choices = self.rules.choices();
        require!(perm.degree() <= choices, "there is no choice {}", perm.degree());
        require!(perm.permute(&case.statuses) == case.statuses, "a symmetry changes the case");
        for a in (0..choices).filter(|&a| perm.image(a) != a) {
            self.control.check()?;
            let is_kept =
                |b| self.rules.conflict(a, b) == self.rules.conflict(perm.image(a), perm.image(b));
            require!((0..choices).all(|b| a == b || is_kept(b)), "a symmetry changes a conflict");
        }
        let quotas: HashSet<&Quota> = self.rules.quotas().iter().collect();
        let image = |own: &Quota| Quota::new(own.most, own.choices.iter().map(|&c| perm.image(c)));
        require!(
            quotas.iter().all(|own| quotas.contains(&image(own))),
            "a symmetry changes a quota"
        );
        Ok(perm)
    }

    fn take_case(&mut self) -> Result<Case> {
        self.case.take().ok_or_else(|| ProofError::Wrong("this case is settled already".into()))
    }

    fn quotas_of(&self, choice: usize) -> impl Iterator<Item = &'a Quota> {
        self.quotas_of.get(&choice).into_iter().flatten().copied()
    }

    fn cited(&self, name: &str) -> Result<Arc<Quota>> {
        let quota = self.derived.get(&number::<usize>(name)?).cloned();
        quota.ok_or_else(|| ProofError::Wrong(format!("no quota is called {name}")))
    }

    fn choice(&self, word: &str) -> Result<usize> {
        let choice: usize = number(word)?;
        require!((1..=self.rules.choices()).contains(&choice), "there is no choice {choice}");
        Ok(choice - 1)
    }

    /// Different choices, in order.
    fn choices(&self, text: &str) -> Result<Vec<usize>> {
        let mut choices: Vec<_> = text.split_whitespace().map(|w| self.choice(w)).try_collect()?;
        choices.sort_unstable();
        require!(choices.is_sorted_by(|a, b| a < b), "a choice is named twice");
        Ok(choices)
    }
}

fn number<N: FromStr>(word: &str) -> Result<N> {
    let word = word.trim();
    word.parse().map_err(|_| ProofError::Wrong(format!("expected a number, found `{word}`")))
}
