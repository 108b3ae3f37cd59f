//! The last step: splitting into 4-connected regions, and numbering them.

use crate::raster::LabelMap;
use crate::regions::{Components, UnionFind};

const TRANSPARENT: u32 = 0;

/// A *crumb* is a fragment that has broken off its segment, and has fewer working pixels than this.
const CRUMB_AREA: f32 = 40.0;

/// A fragment is also a crumb if its area over its length of border is less than this.
const CRUMB_WIDTH: f32 = 1.5;

/// Numbers the regions from 1 in order of first appearance, and leaves 0 as it is. `zoom` is the
/// picture's size over the working size.
pub fn numbered(components: &Components, zoom: f32) -> LabelMap {
    let mut sets = without_crumbs(components, zoom);

    let (mut numbers, mut count) = (vec![0; components.pieces.len()], 0);
    for (index, piece) in components.pieces.iter().enumerate() {
        let first = sets.find(index as u32) as usize;
        if first < index {
            numbers[index] = numbers[first];
        } else if piece.value != TRANSPARENT {
            count += 1;
            numbers[index] = count;
        }
    }
    LabelMap::counted(components.paint(&numbers), count)
}

/// Gives each crumb, which voting or transparency cut off, to the largest piece that it touches.
fn without_crumbs(components: &Components, zoom: f32) -> UnionFind {
    let pieces = &components.pieces;
    let mut totals = rustc_hash::FxHashMap::<u32, u32>::default();
    pieces.iter().for_each(|piece| *totals.entry(piece.value).or_default() += piece.size);

    // For each piece, its length of border and its largest neighbour's size and index.
    let mut contacts = vec![(0u32, (0, 0)); pieces.len()];
    components.for_each_contact(|a, b, length| {
        if pieces[a as usize].value != TRANSPARENT && pieces[b as usize].value != TRANSPARENT {
            for (piece, other) in [(a, b), (b, a)] {
                let (border, largest) = contacts[piece as usize];
                contacts[piece as usize] =
                    (border + length, largest.max((pieces[other as usize].size, other)));
            }
        }
    });

    let mut sets = UnionFind::new(pieces.len());
    for (index, (piece, (border, (_, largest)))) in pieces.iter().zip(contacts).enumerate() {
        let slight = (piece.size as f32)
            < (CRUMB_AREA * zoom * zoom).max(CRUMB_WIDTH * zoom * border as f32);
        let fragment = 2 * piece.size < totals[&piece.value];
        if border > 0 && slight && fragment {
            sets.union(index as u32, largest);
        }
    }
    sets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transparency_splits_a_segment_and_a_crumb_joins_its_neighbour() {
        let fill = |_, row: &mut [u32]| row.copy_from_slice(&[7, 0, 7, 7, 7, 7, 3, 3, 7]);
        let labels = numbered(&Components::of_rows((9, 1), &fill), 1.0);
        assert_eq!((labels.labels(), labels.count()), (&[1, 0, 2, 2, 2, 2, 3, 3, 3][..], 3));
    }
}
