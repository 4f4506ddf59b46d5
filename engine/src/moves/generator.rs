//! What a puzzle declares of each generator: its name, and which powers it has.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Powers {
    /// They repeat with this period.
    Cyclic(u64),
    /// None past this one is ever legal, either way.
    Bounded(u32),
    /// The first, and no inverse.
    OneWay,
}

/// A named generator, and which powers it has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator {
    pub(super) name: String,
    pub(super) powers: Powers,
    pub(super) opposite: Option<String>,
    pub(super) input_only: bool,
}

impl Generator {
    fn new(name: String, powers: Powers) -> Self {
        Self { name, powers, opposite: None, input_only: false }
    }

    /// A generator whose `order`-th power does nothing, like a face of a cube.
    pub fn cyclic(name: impl Into<String>, order: u64) -> Self {
        Self::new(name.into(), Powers::Cyclic(order.max(1)))
    }

    /// A generator that can be undone, and made at most `max_power` times running, like a slide.
    pub fn bounded(name: impl Into<String>, max_power: u32) -> Self {
        Self::new(name.into(), Powers::Bounded(max_power))
    }

    /// A generator that cannot be undone, like a capture. Every metric takes it once, forwards.
    pub fn one_way(name: impl Into<String>) -> Self {
        Self::new(name.into(), Powers::OneWay)
    }

    /// Says that the generator named `opposite` is this one's inverse, as `D` is to `U` on a
    /// sliding puzzle. Negative powers of this one are then made as positive powers of that.
    #[must_use]
    pub fn undone_by(mut self, opposite: impl Into<String>) -> Self {
        self.opposite = Some(opposite.into());
        self
    }

    /// Leaves the generator out of searches unless [`Moves::select`](super::Moves::select)
    /// names it.
    #[must_use]
    pub fn input_only(mut self) -> Self {
        self.input_only = true;
        self
    }

    /// The generator's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The generator's order, if it is cyclic.
    pub fn order(&self) -> Option<u64> {
        match self.powers {
            Powers::Cyclic(order) => Some(order),
            Powers::Bounded(_) | Powers::OneWay => None,
        }
    }

    /// The power nearest to zero that equals `power`, the positive one on a tie.
    pub(super) fn reduce(&self, power: i64) -> i64 {
        let Some(order) = self.order().map(i128::from) else { return power };
        let least = i128::from(power).rem_euclid(order);
        (if 2 * least > order { least - order } else { least }) as i64
    }
}
