//! Entropy weights (eq. 5 and 6). A cost whose values cluster has low entropy, and gets more
//! weight.

use super::CostTable;
use crate::hypotheses::Volume;

const LEVELS: usize = 256;

/// The pixels at each of a penalty's 256 levels, in one layer or in all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram(pub [u32; LEVELS]);

impl Histogram {
    /// One for each layer. If `pooled`, each is the histogram of all layers, as the paper's text has it.
    pub(crate) fn of_layers(penalty: &CostTable, volume: &Volume, pooled: bool) -> Vec<Self> {
        let mut histograms = vec![Self([0; LEVELS]); penalty.layers()];
        for (row, size) in penalty.rows().zip(volume.atom_sizes()) {
            for (layer, value) in row.iter().enumerate() {
                let level = usize::from((value * (LEVELS - 1) as f32 + 0.5) as u8);
                histograms[if pooled { 0 } else { layer }].0[level] += size;
            }
        }
        if pooled { vec![histograms[0].clone(); histograms.len()] } else { histograms }
    }

    /// Eq. 5: the entropy over the log of the number of levels in use. One level gives 0.
    pub fn entropy(&self) -> f32 {
        let used = || self.0.iter().filter(|&&count| count > 0).map(|&count| f64::from(count));
        let (total, levels) = (used().sum::<f64>(), used().count());
        let entropy: f64 = used().map(|count| count / total * libm::log(total / count)).sum();
        if levels < 2 { 0.0 } else { (entropy / libm::log(levels as f64)) as f32 }
    }
}

/// Eq. 6, uncrossed: each cost's share of the certainty 1 − H.
pub fn shares(entropies: [f32; 2]) -> [f32; 2] {
    let certainties = entropies.map(|entropy| (1.0 - entropy).max(0.0));
    let total = certainties[0] + certainties[1];
    if total < 1e-6 { [0.5; 2] } else { certainties.map(|certainty| certainty / total) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entropy(counts: &[u32]) -> f32 {
        Histogram(std::array::from_fn(|level| counts.get(level).copied().unwrap_or(0))).entropy()
    }

    #[test]
    fn entropy_runs_from_one_level_to_equal_levels() {
        assert_eq!((entropy(&[0, 9]), entropy(&[4, 0, 4, 4])), (0.0, 1.0));
        assert!((entropy(&[1, 3]) - 0.811_278).abs() < 1e-6);
    }

    #[test]
    fn the_surer_cost_weighs_more_and_two_useless_ones_weigh_the_same() {
        assert_eq!((shares([0.25, 0.75]), shares([1.0, 1.0])), ([0.75, 0.25], [0.5, 0.5]));
    }
}
