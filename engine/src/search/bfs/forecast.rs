//! A guess at the layers of a search, from those that are known and the number of states.
//!
//! Of `N` states, let `T` lie within some depth, and follow the log-odds `x = ln(T / (N − T))`. While
//! layers grow by a steady factor, `x` rises in a straight line. Where they grow as a power of the
//! depth, as in a Coxeter group or a cycle, its slope falls as `1 / depth`. The forecast measures the
//! slope and how it has been falling, and goes on in that way until no state is left.

use itertools::Itertools;

/// Without a bound, a search is taken to go on until no machine could hold it.
const UNBOUNDED: f64 = 1e30;
/// The most that the log-odds rise within one band, unless it is a single layer.
const BAND_RISE: f64 = 0.25;
/// The most bands that the known layers are put in.
const KNOWN_BANDS: usize = 64;
/// The layers that it takes to tell how the slope is falling.
const TREND_DEPTH: usize = 6;

/// Some layers in a row, taken to be of one size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    /// The depth of the first.
    pub(super) depth: f64,
    pub(super) layers: f64,
    /// The states in each, and in all the layers before the first.
    pub(super) states: f64,
    pub(super) before: f64,
}

/// The layers that a search will expand.
#[derive(Clone, Debug)]
pub(super) struct Forecast {
    bands: Vec<Band>,
    /// The states that there are to find, at any depth.
    pub(super) states: f64,
}

impl Forecast {
    /// Continues the layers that are `known`, up to `states` in all or to the depth `limit`. With only
    /// the goal known, each state is taken to have `degree` children that are new.
    pub(super) fn new(known: &[f64], degree: f64, states: f64, limit: Option<usize>) -> Self {
        let add = |total: &mut f64, size| Some(*total + size).inspect(|sum| *total = *sum);
        let totals = known.iter().scan(0.0, add).collect_vec();
        let found = totals[totals.len() - 1];
        let mut forecast = Self { bands: Vec::new(), states: states.min(UNBOUNDED).max(found) };
        let expanded = &known[..known.len().min(limit.unwrap_or(usize::MAX))];
        for layers in expanded.chunks(known.len().div_ceil(KNOWN_BANDS)) {
            forecast.push(layers.len() as f64, layers.iter().sum());
        }
        let limit = limit.map_or(f64::INFINITY, |limit| limit as f64);
        if found + 1.0 <= forecast.states && (known.len() as f64) < limit {
            forecast.extend(&Trend::new(&totals, degree, forecast.states), limit);
        }
        forecast
    }

    /// The number of layers in the bands, and of states.
    fn end(&self) -> (f64, f64) {
        let end = |band: &Band| (band.depth + band.layers, band.before + band.layers * band.states);
        self.bands.last().map_or((0.0, 0.0), end)
    }

    fn push(&mut self, layers: f64, states_in_all: f64) {
        let (depth, before) = self.end();
        self.bands.push(Band { depth, layers, states: states_in_all / layers, before });
    }

    fn extend(&mut self, trend: &Trend, limit: f64) {
        loop {
            let (depth, found) = self.end();
            let left = self.states - found;
            if depth >= limit || left < (self.states * 1e-9).max(0.5) {
                return;
            }
            let odds = log_odds(found, self.states);
            let slope = trend.slope(depth, odds);
            let layers = (BAND_RISE / slope).min(depth / 8.0).min(limit - depth).floor().max(1.0);
            let within = self.states / (1.0 + (-odds - slope * layers).exp());
            self.push(layers, (within - found).max(layers).min(left));
        }
    }

    /// The bands from `depth` on.
    pub(super) fn bands_from(&self, depth: usize) -> impl Iterator<Item = Band> {
        self.bands.iter().filter_map(move |band| {
            let layers = (band.depth + band.layers - depth as f64).min(band.layers);
            (layers > 0.0).then_some(Band { layers, ..*band })
        })
    }

    /// The states in all the layers.
    pub(super) fn parents(&self) -> f64 {
        self.end().1
    }

    /// The states that the search finds: those, and the next layer if a limit leaves one.
    pub(super) fn found(&self) -> f64 {
        let next = match self.bands[..] {
            [.., before, last] => last.states * (last.states / before.states),
            _ => 1.0,
        };
        (self.parents() + next).min(self.states)
    }

    /// The layers that they lie in.
    pub(super) fn layers(&self) -> f64 {
        self.end().0 + f64::from(self.parents() + 1.0 <= self.states)
    }

    /// The states in the widest.
    pub(super) fn widest(&self) -> f64 {
        self.bands.iter().map(|band| band.states).fold(1.0, f64::max)
    }
}

fn log_odds(found: f64, states: f64) -> f64 {
    (found / (states - found)).ln()
}

/// How the log-odds rise with each layer.
struct Trend {
    scale: f64,
    /// The slope falls as the depth to this power: 0 for exponential growth, and 1 for polynomial.
    decay: f64,
}

impl Trend {
    /// From the states within each known depth.
    fn new(totals: &[f64], degree: f64, states: f64) -> Self {
        let last = totals.len() - 1;
        if last == 0 {
            return Self { scale: degree.max(1.0).ln_1p(), decay: 0.0 };
        }
        // Some puzzles alternate between two ratios, so a span is even where it can be.
        let span = if last < 3 { 1 } else { 2 * (last / 16).max(1) };
        let odds = |depth: usize| log_odds(totals[depth], states);
        let slope = |depth: usize| (odds(depth) - odds(depth - span)) / span as f64;
        // The layers within a depth are one more than it.
        let middle = |depth: usize| (depth + 1) as f64 - span as f64 / 2.0;
        let decay = match last {
            ..TREND_DEPTH => 0.0,
            _ => (slope(last / 2) / slope(last)).ln() / (middle(last) / middle(last / 2)).ln(),
        };
        let unit = Self { scale: 1.0, decay: decay.clamp(0.0, 1.0) };
        Self { scale: slope(last) / unit.slope(middle(last), odds(last - span / 2)), ..unit }
    }

    /// The slope after so many `layers`. Under polynomial growth it steepens as the states run out.
    fn slope(&self, layers: f64, odds: f64) -> f64 {
        self.scale * ((1.0 + odds.exp()) / layers).powf(self.decay)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the first `known` of `layers` give their number within a factor of 2.5.
    fn foresees(layers: &[f64], known: usize) -> bool {
        let forecast = Forecast::new(&layers[..known], layers[1], layers.iter().sum(), None);
        (0.4..2.5).contains(&(forecast.end().0 / layers.len() as f64))
    }

    /// The growth of a product of cycles, each turned one way.
    fn product_of_cycles(lengths: impl IntoIterator<Item = usize>) -> Vec<f64> {
        lengths.into_iter().fold(vec![1.0], |layers, length| {
            let mut product = vec![0.0; layers.len() + length - 1];
            for (depth, step) in (0..layers.len()).cartesian_product(0..length) {
                product[depth + step] += layers[depth];
            }
            product
        })
    }

    #[test]
    fn fast_and_slow_growth_both_give_about_the_true_depth() {
        // OEIS A080629: the cube's corners.
        let corners = [
            1, 18, 243, 2874, 28000, 205416, 1168516, 5402628, 20776176, 45391616, 15139616, 64736,
        ];
        assert!(foresees(&corners.map(f64::from), 4));
        // The Mahonian numbers: swaps of neighbours among eleven.
        assert!(foresees(&product_of_cycles(2..=11), 7));
        assert!(foresees(&product_of_cycles([300, 400]), 60));
        assert!(foresees(&product_of_cycles([500_000]), 200));
    }

    #[test]
    fn no_forecast_passes_the_states_or_the_depth() {
        let known = [1.0, 3.0, 6.0, 12.0, 24.0];
        assert!((Forecast::new(&known, 3.0, 5040.0, None).parents() - 5040.0).abs() < 1.0);
        assert_eq!(Forecast::new(&known, 3.0, 5040.0, Some(3)).end(), (3.0, 10.0));
        assert_eq!(Forecast::new(&known, 3.0, f64::INFINITY, Some(9)).end().0, 9.0);
        assert!(Forecast::new(&[1.0; 200], 1.0, f64::INFINITY, None).bands.len() < 2000);
    }
}
