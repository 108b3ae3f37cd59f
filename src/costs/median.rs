//! The 5×5 median of each layer's cost map, averaged over each atom.

use rayon::prelude::*;

use super::CostTable;
use crate::error::Result;
use crate::hypotheses::Volume;
use crate::progress::Progress;
use crate::raster::Plane;

const SIDE: usize = 5;

/// The median is the 13th of 25.
const RANK: i32 = 13;

/// Layers that are filtered side by side.
const LANES: usize = 8;

/// The atoms in a window, and how many of its pixels each has.
#[derive(Clone, PartialEq)]
struct Window(Vec<(u32, i32)>);

impl Window {
    fn read(&mut self, rows: &[&[u32]; SIDE], x: usize) {
        self.0.clear();
        for row in rows {
            for dx in 0..SIDE {
                let atom = row[(x + dx).saturating_sub(SIDE / 2).min(row.len() - 1)];
                match self.0.iter_mut().find(|entry| entry.0 == atom) {
                    Some(entry) => entry.1 += 1,
                    None => self.0.push((atom, 1)),
                }
            }
        }
    }
}

/// A change that the filter makes: some pixels of one atom get the median of a window.
struct Change {
    atom: u32,
    pixels: u32,
    window: std::ops::Range<usize>,
}

/// The changes in one row, and the windows that they refer to.
///
/// Where a pixel's own atom holds most of its window, the median is that atom's cost in every
/// layer. That is nearly everywhere, so the rest are listed once and serve all layers.
fn changes(atoms: &Plane<u32>, y: usize) -> (Vec<Change>, Vec<(u32, i32)>) {
    let (width, height) = atoms.size();
    let rows: [&[u32]; SIDE] =
        std::array::from_fn(|dy| atoms.row((y + dy).saturating_sub(SIDE / 2).min(height - 1)));
    let here = rows[SIDE / 2];
    let mut own = vec![0; width];
    for (row, dx) in rows.iter().flat_map(|row| (0..SIDE.min(width)).map(move |dx| (row, dx))) {
        let inner = own.iter_mut().zip(here).skip(SIDE / 2).take(width.saturating_sub(SIDE - 1));
        inner.zip(&row[dx..]).for_each(|((count, atom), other)| *count += i32::from(atom == other));
    }

    let (mut changes, mut entries): (Vec<Change>, Vec<_>) = (vec![], vec![]);
    let mut window = Window(vec![]);
    for x in (0..width).filter(|&x| own[x] < RANK) {
        window.read(&rows, x);
        let deciding = match window.0.iter().position(|entry| entry.1 >= RANK) {
            Some(most) => &[(window.0[most].0, RANK)],
            None => &window.0[..],
        };
        match changes.last_mut() {
            Some(last) if last.atom == here[x] && entries[last.window.clone()] == *deciding => {
                last.pixels += 1
            }
            _ => {
                changes.push(Change {
                    atom: here[x],
                    pixels: 1,
                    window: entries.len()..entries.len() + deciding.len(),
                });
                entries.extend_from_slice(deciding);
            }
        }
    }
    (changes, entries)
}

/// The median in each SIMD lane: the least cost that at least 13 pixels do not exceed.
fn median(window: &[(u32, i32)], costs: &[[f32; LANES]]) -> [f32; LANES] {
    let mut median = [f32::MAX; LANES];
    for candidate in window.iter().map(|entry| costs[entry.0 as usize]) {
        let mut ranks = [0; LANES];
        for &(atom, pixels) in window {
            let other = costs[atom as usize];
            ranks = std::array::from_fn(|i| {
                ranks[i] + if other[i] <= candidate[i] { pixels } else { 0 }
            });
        }
        median = std::array::from_fn(|i| {
            if (ranks[i] >= RANK) & (candidate[i] < median[i]) { candidate[i] } else { median[i] }
        });
    }
    median
}

/// Filters each layer, repeating the picture's edge.
pub fn median_filtered(
    table: &CostTable,
    volume: &Volume,
    progress: Progress,
) -> Result<CostTable> {
    let rows: Vec<_> =
        (0..volume.atoms.height()).into_par_iter().map(|y| changes(&volume.atoms, y)).collect();
    let shifts_of = |first: usize| {
        let lanes =
            |row: &[f32]| std::array::from_fn(|lane| row.get(first + lane).copied().unwrap_or(0.0));
        let costs: Vec<[f32; LANES]> = table.rows().map(lanes).collect();
        let mut shifts = vec![[0.0; LANES]; costs.len()];
        for (changes, entries) in &rows {
            progress.check()?;
            for Change { atom, pixels, window } in changes {
                let (median, own) =
                    (median(&entries[window.clone()], &costs), costs[*atom as usize]);
                let shift = &mut shifts[*atom as usize];
                *shift = std::array::from_fn(|i| shift[i] + (median[i] - own[i]) * *pixels as f32);
            }
        }
        Ok(shifts)
    };
    let shifts: Vec<_> =
        (0..table.layers()).into_par_iter().step_by(LANES).map(shifts_of).collect::<Result<_>>()?;
    Ok(CostTable::from_fn(volume, |atom, layer| {
        table.row(atom)[layer]
            + shifts[layer / LANES][atom][layer % LANES] / volume.graph.regions[atom].size as f32
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_equals_sorting_every_window_of_every_layer() {
        let mut rng = fastrand::Rng::with_seed(5);
        for (width, height) in [(1, 1), (3, 9), (23, 17)] {
            let map = Plane::from_fn(width, height, |x, y| {
                if rng.u8(..) < 40 { 0 } else { (x / 7 + y / 3 * 5) as u32 }
            });
            let volume = Volume::of_greys(width, &vec![0.0; map.len()], &[&map[..]; 11]);
            let table =
                CostTable::new(11, (0..11 * volume.atom_count()).map(|_| rng.f32()).collect());
            let mut expected = vec![0.0; table.values().len()];
            for (pixel, layer) in
                (0..map.len()).flat_map(|pixel| (0..11).map(move |layer| (pixel, layer)))
            {
                let near =
                    |at: usize, d: usize, side: usize| (at + d).saturating_sub(2).min(side - 1);
                let atom_at = |i: usize| {
                    volume.atoms.row(near(pixel / width, i / 5, height))
                        [near(pixel % width, i % 5, width)]
                };
                let mut window: Vec<f32> =
                    (0..25).map(|i| table.row(atom_at(i) as usize)[layer]).collect();
                window.sort_by(f32::total_cmp);
                let atom = volume.atoms[pixel] as usize;
                expected[atom * 11 + layer] += window[12] / volume.graph.regions[atom].size as f32;
            }
            let filtered = median_filtered(&table, &volume, Progress::default()).unwrap();
            assert!(
                filtered
                    .values()
                    .iter()
                    .zip(expected)
                    .all(|(fast, plain)| (fast - plain).abs() < 1e-5)
            );
        }
    }
}
