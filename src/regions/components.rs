//! Splitting a map into its 4-connected pieces, by runs.

use std::ops::Range;

use rayon::prelude::*;

use super::UnionFind;
use crate::raster::Plane;

/// The stretches of one value in a row.
pub fn runs(row: &[u32]) -> impl Iterator<Item = (Range<usize>, u32)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let value = *row.get(start)?;
        let first = start;
        // Whole blocks are compared without a branch for each value.
        let uniform = |block: &&[u32; 8]| block.iter().fold(true, |all, &v| all & (v == value));
        start += 8 * row[start..].as_chunks().0.iter().take_while(uniform).count();
        start += row[start..].iter().take_while(|&&v| v == value).count();
        Some((first..start, value))
    })
}

/// A stretch of one value in a row. It starts where the one before it ends.
#[derive(Clone, Copy)]
pub struct Run {
    pub end: u32,
    pub value: u32,
}

/// The runs in each row of the map whose rows `fill(y, row)` writes. The map is never held whole.
pub fn row_runs(
    (width, height): (usize, usize),
    fill: &(dyn Fn(usize, &mut [u32]) + Sync),
) -> Vec<Vec<Run>> {
    let runs_of = |row: &mut Vec<u32>, y| {
        fill(y, row);
        Vec::from_iter(runs(row).map(|(span, value)| Run { end: span.end as u32, value }))
    };
    (0..height).into_par_iter().with_min_len(16).map_init(|| vec![0; width], runs_of).collect()
}

/// One 4-connected piece of one value.
#[derive(Clone, Copy, Default)]
pub struct Piece {
    pub value: u32,
    pub size: u32,
}

/// A map's pieces, numbered from 0 in order of first appearance.
pub struct Components {
    width: usize,
    runs: Vec<Run>,
    /// The range of `runs` in each row.
    rows: Vec<Range<usize>>,
    piece_of_run: Vec<u32>,
    pub pieces: Vec<Piece>,
}

impl Components {
    /// Labels the connected components of the map whose rows `fill(y, row)` writes, without ever
    /// storing that map.
    pub fn of_rows(
        (width, height): (usize, usize),
        fill: &(dyn Fn(usize, &mut [u32]) + Sync),
    ) -> Self {
        let rows = row_runs((width, height), fill);
        let mut all =
            Self { width, runs: vec![], rows: vec![], piece_of_run: vec![], pieces: vec![] };
        for row in rows {
            all.rows.push(all.runs.len()..all.runs.len() + row.len());
            all.runs.extend(row);
        }
        let mut sets = UnionFind::new(all.runs.len());
        all.for_each_overlap(|above, below, _| {
            if all.runs[above].value == all.runs[below].value {
                sets.union(above as u32, below as u32);
            }
        });
        let partition = sets.partition();
        all.pieces = vec![Piece::default(); partition.count];
        for row in &all.rows {
            let mut start = 0;
            for index in row.clone() {
                let Run { end, value } = all.runs[index];
                let piece = &mut all.pieces[partition.parts[index] as usize];
                *piece = Piece { value, size: piece.size + end - start };
                start = end;
            }
        }
        all.piece_of_run = partition.parts;
        all
    }

    /// Visits each pair of runs that lie one above the other, with the columns that they share.
    fn for_each_overlap(&self, mut visit: impl FnMut(usize, usize, u32)) {
        for pair in self.rows.windows(2) {
            let (mut above, mut below, mut start) = (pair[0].start, pair[1].start, 0);
            while above < pair[0].end {
                let end = self.runs[above].end.min(self.runs[below].end);
                visit(above, below, end - start);
                above += usize::from(self.runs[above].end == end);
                below += usize::from(self.runs[below].end == end);
                start = end;
            }
        }
    }

    /// Visits each straight stretch of border between two pieces, with its length.
    pub fn for_each_contact(&self, mut visit: impl FnMut(u32, u32, u32)) {
        for row in &self.rows {
            for pair in self.piece_of_run[row.clone()].windows(2) {
                visit(pair[0], pair[1], 1);
            }
        }
        self.for_each_overlap(|above, below, length| {
            let (a, b) = (self.piece_of_run[above], self.piece_of_run[below]);
            if a != b {
                visit(a, b, length);
            }
        });
    }

    /// The map with a new value for each piece.
    pub fn paint(&self, values: &[u32]) -> Plane<u32> {
        Plane::par_rows(self.width, self.rows.len(), |y, row| {
            let mut start = 0;
            for index in self.rows[y].clone() {
                let end = self.runs[index].end as usize;
                row[start..end].fill(values[self.piece_of_run[index] as usize]);
                start = end;
            }
        })
    }
}

/// Renumbers a map by its pieces, and gives the value that each piece had.
pub fn connected(map: &mut Plane<u32>) -> Vec<u32> {
    let components = Components::of_rows(map.size(), &|y, row| row.copy_from_slice(map.row(y)));
    *map = components.paint(&Vec::from_iter(0..components.pieces.len() as u32));
    components.pieces.iter().map(|piece| piece.value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagonal_does_not_connect_but_a_bend_does() {
        #[rustfmt::skip]
        let mut map = Plane::from_rows(4, vec![7, 5, 7, 5,
                                               7, 7, 7, 9,
                                               5, 5, 9, 7]);
        assert_eq!(connected(&mut map), [7, 5, 5, 9, 5, 9, 7]);
        assert_eq!(*map, [0, 1, 0, 2, 0, 0, 0, 3, 4, 4, 5, 6]);
    }
}
