//! The numbers that segments keep from frame to frame.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::raster::Plane;
use crate::regions::runs;

/// The track of each label up to `count`, given the last frame's labels and their tracks.
///
/// The pairs of segments that overlap most are matched first. So when a segment splits, its larger
/// part keeps the track, and when two merge, that of the larger survives. `given` counts the tracks.
pub fn inherited(
    labels: &Plane<u32>,
    count: u32,
    before: Option<(&Plane<u32>, &[u32])>,
    given: &mut u32,
) -> Vec<u32> {
    let mut tracks = vec![0; count as usize + 1];
    if let Some((old_labels, old_tracks)) = before {
        let mut overlaps = FxHashMap::<_, usize>::default();
        for (span, label) in runs(labels).filter(|run| run.1 > 0) {
            for (part, old) in runs(&old_labels[span]) {
                *overlaps.entry((label as usize, old as usize)).or_default() += part.len();
            }
        }
        let mut pairs =
            Vec::from_iter(overlaps.into_iter().map(|(pair, area)| (Reverse(area), pair)));
        pairs.sort_unstable();
        let mut free = old_tracks.to_vec();
        for (_, (label, old)) in pairs {
            if tracks[label] == 0 {
                tracks[label] = std::mem::take(&mut free[old]);
            }
        }
    }
    for track in tracks[1..].iter_mut().filter(|track| **track == 0) {
        *given = given.checked_add(1).unwrap_or(1);
        *track = *given;
    }
    tracks
}
