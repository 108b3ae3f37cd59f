//! From each atom's chosen hypothesis to the final regions, at full size.

mod ballot;
mod fit;
mod join;
mod number;

pub use fit::{FitOptions, enlarged, fit};

use crate::declare::options;
use crate::hypotheses::{Linkage, Volume};
use crate::regions::{Merger, Partition, distance};

/// A region is a *sliver* if its area over its length of border is less than this.
const SLIVER_WIDTH: u32 = 3;

/// A region of this many times `minSize` or more is never a sliver.
const SLIVER_SIZES: u32 = 10;

options! {
    MergeOptions for Merging {
        /// Whether to join the pieces of one object that were taken from different hypotheses.
        join "Join pieces of one object": bool = true => when |_, plan| plan.fuses;
        /// Whether a segment under three pixels wide counts as small. Contours that steer a kernel
        /// on pixels leave such slivers along themselves.
        merge_slivers "Merge slivers": bool = false;
        /// Finally merges neighbours whose border is weaker than this, by its contour and by how
        /// unlike they are.
        merge_below "Merge across borders weaker than": f64 = 0.37, linear(0, 1);
    }
}

/// The atoms' regions after each step that follows fusion. Every region is connected.
#[derive(Debug)]
pub struct Regions {
    /// Each atom in its segment of the hypothesis that it chose.
    pub chosen: Partition,
    /// With the pieces of one object from different hypotheses joined.
    pub joined: Partition,
    /// With small regions, and those with a weak border between them, merged.
    pub merged: Partition,
}

/// `detail` is the option of that name: more of it merges less.
pub fn regions(
    volume: &Volume,
    layers: &[u8],
    min_size: u32,
    detail: f64,
    options: MergeOptions,
) -> Regions {
    let chosen = join::pieces(volume, layers, false);
    let joined = if options.join { join::pieces(volume, layers, true) } else { chosen.clone() };
    // The limit is 1.4 times `mergeBelow` when `detail` is 0, and falls to 0 when `detail` is 1.
    let lean = 2.0 * detail - 1.0;
    let limit = (options.merge_below * (1.0 - lean * (0.7 + 0.3 * lean))) as f32;
    let mut merged = joined.clone();
    if limit > 0.0 {
        let mut merger = Merger::new(volume.graph.contract(&merged), |a, b, border| {
            Linkage::Object.strength(a, b, border)
        });
        merged = merged.then(&merger.merge_below(limit));
    }
    Regions { merged: without_small(volume, &merged, min_size, options), chosen, joined }
}

/// One hypothesis in connected regions, none of them small.
pub fn tidied(volume: &Volume, layer: usize, min_size: u32, options: MergeOptions) -> Partition {
    without_small(
        volume,
        &join::pieces(volume, &vec![layer as u8; volume.atom_count()], false),
        min_size,
        options,
    )
}

/// Merges each region under `min_size` with its most similar neighbour (§2.3).
fn without_small(
    volume: &Volume,
    regions: &Partition,
    min_size: u32,
    options: MergeOptions,
) -> Partition {
    let mut merger = Merger::new(volume.graph.contract(regions), |a, b, border| {
        let sliver = (SLIVER_WIDTH * border.length).min(SLIVER_SIZES * min_size);
        let small = a.size.min(b.size)
            < if options.merge_slivers { min_size.max(sliver) } else { min_size };
        if small { distance(a.mean_colour(), b.mean_colour()) } else { f32::INFINITY }
    });
    regions.then(&merger.merge_below(f32::INFINITY))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPTIONS: MergeOptions =
        MergeOptions { join: true, merge_slivers: false, merge_below: 0.0 };

    #[test]
    fn a_small_segment_joins_its_most_similar_neighbour() {
        let volume =
            Volume::of_greys(7, &[10., 10., 10., 70., 90., 90., 90.], &[&[1, 1, 1, 2, 3, 3, 3]]);
        assert_eq!(regions(&volume, &[0; 3], 2, 0.5, OPTIONS).merged.parts, [0, 1, 1]);
    }

    #[test]
    fn a_long_sliver_is_merged_only_on_request() {
        let map = Vec::from_iter((0..90).map(|i| [1, 1, 1, 1, 2, 3, 3, 3, 3][i % 9]));
        let volume = Volume::of_greys(9, &[0.0; 90], &[&map]);
        let count = |merge_slivers| {
            regions(&volume, &[0; 3], 5, 0.5, MergeOptions { merge_slivers, ..OPTIONS })
                .merged
                .count
        };
        assert_eq!((count(false), count(true)), (3, 2));
    }

    #[test]
    fn one_object_from_two_hypotheses_has_no_seam_but_its_twin_stays_apart() {
        let (halves, whole) = ([1, 1, 2, 2, 3, 3, 3, 3], [1, 1, 1, 1, 2, 2, 2, 2]);
        let volume = Volume::of_greys(8, &[50.0; 8], &[&halves, &whole, &whole]);
        let regions = regions(&volume, &[1, 2, 0], 1, 0.5, OPTIONS);
        assert_eq!((regions.chosen.parts, regions.joined.parts), (vec![0, 1, 2], vec![0, 0, 1]));
    }
}
