//! Exact Euclidean distances to the nearest of some pixels.
//!
//! Going down the rows, each column knows its nearest point. Along a row, the squared distance is
//! then the least of one parabola for each column (Felzenszwalb and Huttenlocher, 2012). A map needs
//! their whole lower envelope. A score needs it only on a border, and searches there alone.

use std::hint::select_unpredictable;

use crate::raster::Plane;

/// The row of a point that is not there. No picture has so many rows.
const NOWHERE: i32 = 1 << 29;

/// How far a search first looks on each side.
const FIRST_RADIUS: usize = 4;

/// The squared distance from each of `queries` to the nearest of `points`.
///
/// Both are ascending indices of pixels, and there is at least one point.
pub(super) fn squared_distances(width: usize, points: &[u32], queries: &[u32]) -> Vec<u64> {
    let mut sweep = Sweep::new(width, points);
    let mut found = Vec::with_capacity(queries.len());
    while let Some(&first) = queries.get(found.len()) {
        let (done, y) = (found.len(), first / width as u32);
        let columns = queries[done..].iter().map(|query| u64::from(query - y * width as u32));
        found.extend(columns.take_while(|&x| x < width as u64));
        sweep.move_to(y as usize);
        sweep.answer(&mut found[done..], 0, width - 1);
    }
    found
}

/// The `value` of every pixel's squared distance to the nearest of `points`, which ascend. A distance
/// over `reach` may be given as any larger one.
pub(super) fn distance_map(
    (width, height): (usize, usize),
    points: &[u32],
    reach: u64,
    value: impl Fn(u64) -> u8,
) -> Plane<u8> {
    let mut sweep = Sweep::new(width, points);
    let mut values = vec![value(u64::MAX); width * height];
    for (y, row) in values.chunks_exact_mut(width).enumerate() {
        sweep.move_to(y);
        let envelope = sweep.envelope(reach);
        let Some(last) = envelope.len().checked_sub(1) else { continue };
        let mut lowest = 0;
        for (x, pixel) in (0..).zip(row) {
            let at = |index: usize| envelope[index].1 + x * (x - 2 * envelope[index].0);
            while lowest < last && at(lowest + 1) <= at(lowest) {
                lowest += 1;
            }
            *pixel = value(at(lowest) as u64);
        }
    }
    Plane::from_rows(width, values)
}

struct Sweep {
    y: i32,
    /// The rows of each column's last point above row `y`, and of its next one.
    columns: Vec<[i32; 2]>,
    /// The points not yet passed, last first: the column, the row, and the next row in that column.
    ahead: Vec<(u32, [i32; 2])>,
}

impl Sweep {
    fn new(width: usize, points: &[u32]) -> Self {
        let mut columns = vec![[-NOWHERE, NOWHERE]; width];
        let link = |point: &u32| {
            let (x, y) = (point % width as u32, (point / width as u32) as i32);
            (x, [y, std::mem::replace(&mut columns[x as usize][1], y)])
        };
        let ahead = points.iter().rev().map(link).collect();
        Self { y: 0, columns, ahead }
    }

    /// Advances to row `y`. Rows must be visited from the top down.
    fn move_to(&mut self, y: usize) {
        self.y = y as i32;
        while let Some((x, rows)) = self.ahead.pop_if(|point| point.1[0] < y as i32) {
            self.columns[x as usize] = rows;
        }
    }

    /// The distance from this row to a column's nearest point.
    fn gap(&self, [above, below]: [i32; 2]) -> u64 {
        (self.y - above).min(below - self.y) as u64
    }

    /// Replaces each of some ascending columns by its squared distance, which lies in `first..=last`.
    ///
    /// The nearest point's column never falls as the query's rises, so the answer for the middle
    /// query bounds the search for those on each side.
    fn answer(&self, queries: &mut [u64], first: usize, last: usize) {
        let (before, rest) = queries.split_at_mut(queries.len() / 2);
        let Some((query, after)) = rest.split_first_mut() else { return };
        let nearest;
        (*query, nearest) = self.search(*query as usize, first, last);
        if !before.is_empty() {
            self.answer(before, first, nearest);
        }
        if !after.is_empty() {
            self.answer(after, nearest, last);
        }
    }

    /// The least squared distance from `x` to the columns `first..=last`, and the column that has it.
    fn search(&self, x: usize, first: usize, last: usize) -> (u64, usize) {
        let (start, mut radius) = (x.clamp(first, last), FIRST_RADIUS);
        loop {
            let (from, to) = (start.saturating_sub(radius).max(first), (start + radius).min(last));
            let mut best = (u64::MAX, from);
            for (column, &rows) in (from..).zip(&self.columns[from..=to]) {
                let squared = (column.abs_diff(x) as u64).pow(2) + self.gap(rows).pow(2);
                best = select_unpredictable(squared < best.0, (squared, column), best);
            }
            if (from, to) == (first, last) || best.0 <= ((radius + x.abs_diff(start)) as u64).pow(2)
            {
                return best;
            }
            radius = (8 * radius).min((best.0 as i64 as f64).sqrt() as usize + 1);
        }
    }

    /// The parabolas that are lowest somewhere in this row, left to right, of the columns whose
    /// point is within `reach`: each one's column, and its height at x = 0.
    fn envelope(&self, reach: u64) -> Vec<(i64, i64)> {
        let mut parabolas: Vec<(i64, i64)> = Vec::with_capacity(self.columns.len());
        let gaps = (0..).zip(self.columns.iter().map(|&rows| self.gap(rows)));
        for (x, gap) in gaps.filter(|&(_, gap)| gap <= reach) {
            let height = x * x + gap.pow(2) as i64;
            // As floats the products are exact for rows of up to 200,000 pixels, and never overflow.
            while let [.., (x0, height0), (x1, height1)] = parabolas[..]
                && (height1 - height0) as f64 * (x - x1) as f64
                    >= (height - height1) as f64 * (x1 - x0) as f64
            {
                parabolas.pop();
            }
            parabolas.push((x, height));
        }
        parabolas
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_equal_those_of_a_search_through_every_point() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (width, height) = (random.u32(1..90), random.u32(1..20));
            let (density, asked) = (random.f32().powi(6), random.f32().powi(2));
            let points: Vec<_> = (0..width * height).filter(|_| random.f32() < density).collect();
            let queries: Vec<_> = (0..width * height).filter(|_| random.f32() < asked).collect();

            let nearest = |query: u32| {
                let between = |point: &u32| {
                    let dx = (point % width).abs_diff(query % width);
                    let dy = (point / width).abs_diff(query / width);
                    u64::from(dx * dx + dy * dy)
                };
                points.iter().map(between).min().unwrap_or(u64::MAX)
            };

            let (size, reach) = ((width as usize, height as usize), random.u64(1..16));
            let capped = |squared: u64| squared.min(reach * reach + 1) as u8;
            let wanted = Vec::from_iter((0..width * height).map(nearest).map(capped));
            assert_eq!(*distance_map(size, &points, reach, capped), wanted);
            if !points.is_empty() {
                let wanted = Vec::from_iter(queries.iter().copied().map(nearest));
                assert_eq!(squared_distances(size.0, &points, &queries), wanted);
            }
        }
    }
}
