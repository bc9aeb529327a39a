//! Foresees the disk that a search needs from the layers it has so far.

/// How the growth rate falls with depth. This puts the widest 4x4 and 7x2 layers within 25% of the published ones.
const DECAY_POWER: f64 = 1.5;
/// Layers are followed no further than this.
const HORIZON: usize = 20_000;

/// What a search is expected to need. It is an extrapolation, and errs high for layers that grow denser.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The depth that it was made at.
    #[serde(rename = "estimated_at_depth")]
    pub depth: usize,
    /// The states in the widest layer that has to be stored.
    pub widest: f64,
    /// The most bytes that the stored layers take at once, in memory or on disk.
    pub bytes: f64,
}

impl Estimate {
    /// Continues `counts` with a growth rate that falls just fast enough for the layers to add up to `states`.
    /// A search holds three layers at a time, and the one at `max_depth` is only counted.
    ///
    /// Gives `None` for a search that neither a size nor a depth bounds.
    pub(super) fn new(
        counts: &[u128],
        bytes_per_state: f64,
        states: Option<u128>,
        max_depth: Option<usize>,
    ) -> Option<Self> {
        let depth = counts.len() - 1;
        // An even number of layers, since odd and even ones often grow differently.
        let back = (2 * (1 + depth / 16)).min(depth);
        let growth = ((counts[depth] as f64 / counts[depth - back] as f64).ln() / back.max(1) as f64).max(0.001);
        let future = |peak_after: f64| {
            let layers = (1..HORIZON).scan(counts[depth] as f64, move |count, step| {
                *count *= (growth * (1.0 - (step as f64 / peak_after).powf(DECAY_POWER))).exp();
                Some(*count)
            });
            layers.take_while(|count| (1.0..1e300).contains(count))
        };
        let peak_after = match states {
            Some(states) => {
                let left = states.saturating_sub(counts.iter().sum()) as f64;
                let (mut soon, mut late) = (0.01, HORIZON as f64);
                for _ in 0..30 {
                    let middle = f64::sqrt(soon * late);
                    *(if future(middle).sum::<f64>() < left { &mut soon } else { &mut late }) = middle;
                }
                soon
            }
            None => max_depth.map(|_| f64::INFINITY)?,
        };
        let stored = counts.iter().map(|&count| count as f64).chain(future(peak_after));
        let stored: Vec<f64> =
            [0.0; 2].into_iter().chain(stored.take(max_depth.unwrap_or(usize::MAX).max(1))).collect();
        let most = |window: usize| stored.windows(window).map(|layers| layers.iter().sum()).fold(0.0, f64::max);
        Some(Self { depth, widest: most(1), bytes: most(3) * bytes_per_state })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The 15-puzzle's first layers, and its widest, at depth 53 (Korf and Schultze 2005; OEIS A089484).
    const FIFTEEN: [u128; 23] = [
        1, 2, 4, 10, 24, 54, 107, 212, 446, 946, 1948, 3938, 7808, 15544, 30821, 60842, 119000, 231844, 447342, 859744,
        1637383, 3098270, 5802411,
    ];
    const FIFTEEN_STATES: u128 = 10_461_394_944_000;

    #[test]
    fn the_widest_layer_is_foreseen_from_far_off() {
        for (max_depth, widest) in [(None, 784_195_801_886.0), (Some(35), 4_660_800_459.0)] {
            let estimate = Estimate::new(&FIFTEEN, 2.0, Some(FIFTEEN_STATES), max_depth).unwrap();
            assert!((0.7..1.5).contains(&(estimate.widest / widest)), "{estimate:?}");
            assert!((3.0..6.0).contains(&(estimate.bytes / estimate.widest)), "{estimate:?}");
        }
    }

    #[test]
    fn a_search_without_bounds_has_no_estimate() {
        assert_eq!(Estimate::new(&FIFTEEN, 2.0, None, None), None);
        assert_eq!(Estimate::new(&[1], 2.0, Some(1), Some(0)).unwrap().bytes, 2.0);
    }
}
