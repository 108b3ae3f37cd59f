//! From each atom's chosen hypothesis to the final regions, at full size.

mod fit;
mod join;
mod number;

pub use fit::{FitOptions, enlarged, fit};

use crate::hypotheses::Volume;
use crate::options::options;
use crate::regions::{Merger, Partition, distance};

options! {
    MergeOptions for Merging {
        /// Whether to join the pieces of one object that were taken from different hypotheses.
        join as "join": bool = true;
        /// Finally merges neighbours whose border's mean contour strength is below this.
        merge_below as "mergeBelow": f64 = 0.15, linear(0, 1);
    }
}

/// The atoms' regions after each step that follows fusion. Every region is connected.
#[derive(Debug)]
pub struct Regions {
    /// Each atom in its segment of the hypothesis that it chose.
    pub chosen: Partition,
    /// With the pieces of one object from different hypotheses joined.
    pub joined: Partition,
    /// With small regions, and those with no contour between them, merged.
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
    let limit = (options.merge_below * libm::exp2(1.0 - 2.0 * detail)) as f32;
    let mut merged = joined.clone();
    if limit > 0.0 {
        let mut merger =
            Merger::new(volume.graph.contract(&merged), |_, _, border| border.mean_contour());
        merged = merged.then(&merger.merge_below(limit));
    }
    Regions { merged: without_small(volume, &merged, min_size), chosen, joined }
}

/// One hypothesis in connected regions, none of them small.
pub fn tidied(volume: &Volume, layer: usize, min_size: u32) -> Partition {
    without_small(
        volume,
        &join::pieces(volume, &vec![layer as u8; volume.atom_count()], false),
        min_size,
    )
}

/// Merges each region under `min_size` with its most similar neighbour (§2.3).
fn without_small(volume: &Volume, regions: &Partition, min_size: u32) -> Partition {
    let mut merger = Merger::new(volume.graph.contract(regions), |a, b, _| {
        if a.size.min(b.size) < min_size {
            distance(a.mean_colour(), b.mean_colour())
        } else {
            f32::INFINITY
        }
    });
    regions.then(&merger.merge_below(f32::INFINITY))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPTIONS: MergeOptions = MergeOptions { join: true, merge_below: 0.0 };

    #[test]
    fn a_small_segment_joins_its_most_similar_neighbour() {
        let volume = Volume::of_greys(5, &[10., 10., 70., 90., 90.], &[&[1, 1, 2, 3, 3]]);
        assert_eq!(regions(&volume, &[0; 3], 2, 0.5, OPTIONS).merged.parts, [0, 1, 1]);
    }

    #[test]
    fn one_object_from_two_hypotheses_has_no_seam_but_its_twin_stays_apart() {
        let (halves, whole) = ([1, 1, 2, 2, 3, 3, 3, 3], [1, 1, 1, 1, 2, 2, 2, 2]);
        let volume = Volume::of_greys(8, &[50.0; 8], &[&halves, &whole, &whole]);
        let regions = regions(&volume, &[1, 2, 0], 1, 0.5, OPTIONS);
        assert_eq!((regions.chosen.parts, regions.joined.parts), (vec![0, 1, 2], vec![0, 0, 1]));
    }
}
