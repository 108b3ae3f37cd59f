//! The exact Euclidean distance transform, in time linear in the pixels.
//!
//! Distances within each column come first. Along a row, the squared distance is then the lower
//! envelope of one parabola for each column (Felzenszwalb and Huttenlocher, 2012).

/// The squared distance given where nothing is within reach.
pub(super) const FAR: u64 = u64::MAX;

/// Calls `visit` with the squared distance from each of `queries` to the nearest of `points`.
///
/// Both are ascending indices of pixels. A distance over `reach` may be given as any larger one.
pub(super) fn squared_distances(
    (width, height): (usize, usize),
    points: &[u32],
    queries: impl Iterator<Item = u32>,
    reach: u64,
    mut visit: impl FnMut(u64),
) {
    let reach = reach.min(height as u64) as u32;
    let gaps = column_gaps(width, height, points);
    let mut envelope = Envelope::default();
    let (mut row_start, mut row_end) = (0, 0);
    for query in queries.map(|query| query as usize) {
        if query >= row_end {
            row_start = query - query % width;
            row_end = row_start + width;
            envelope.fit(&gaps[row_start..row_end], reach);
        }
        visit(envelope.at(query - row_start));
    }
}

/// Each pixel's distance to the nearest point in its own column; over `height` if there is none.
fn column_gaps(width: usize, height: usize, points: &[u32]) -> Vec<i32> {
    let mut gaps = vec![height as i32 + 1; width * height];
    for &point in points {
        gaps[point as usize] = 0;
    }
    fn sweep<'a>(rows: impl Iterator<Item = &'a mut [i32]>) {
        rows.reduce(|previous, row| {
            for (gap, &before) in row.iter_mut().zip(&*previous) {
                *gap = (*gap).min(before + 1);
            }
            row
        });
    }
    sweep(gaps.chunks_exact_mut(width));
    sweep(gaps.chunks_exact_mut(width).rev());
    gaps
}

/// The parabolas that are lowest somewhere along one row, left to right.
#[derive(Default)]
struct Envelope {
    /// Each one's column, and its height at x = 0.
    parabolas: Vec<(i64, i64)>,
    lowest: usize,
}

impl Envelope {
    fn fit(&mut self, gaps: &[i32], reach: u32) {
        self.parabolas.clear();
        self.lowest = 0;
        for (x, &gap) in gaps.iter().enumerate().filter(|&(_, &gap)| gap as u32 <= reach) {
            let (x, gap) = (x as i64, i64::from(gap));
            let height = x * x + gap * gap;
            // As floats the products are exact for rows of up to 200,000 pixels, and never overflow.
            while let [.., (x0, height0), (x1, height1)] = self.parabolas[..]
                && (height1 - height0) as f64 * (x - x1) as f64
                    >= (height - height1) as f64 * (x1 - x0) as f64
            {
                self.parabolas.pop();
            }
            self.parabolas.push((x, height));
        }
    }

    /// The envelope at `x`, which must not fall from one call to the next.
    fn at(&mut self, x: usize) -> u64 {
        let x = x as i64;
        let value = |&(column, height): &(i64, i64)| (height + x * (x - 2 * column)) as u64;
        let mut lowest = self.parabolas.get(self.lowest).map_or(FAR, value);
        while let Some(next) = self.parabolas.get(self.lowest + 1).map(value)
            && next <= lowest
        {
            lowest = next;
            self.lowest += 1;
        }
        lowest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_within_reach_equal_those_of_a_search_through_every_point() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (width, height) = (random.u32(1..24), random.u32(1..24));
            let density = random.f32().powi(3);
            let points: Vec<_> = (0..width * height).filter(|_| random.f32() < density).collect();
            let queries: Vec<_> = (0..width * height).filter(|_| random.bool()).collect();
            let reach = random.u64(1..40);

            let mut found = Vec::new();
            let size = (width as usize, height as usize);
            squared_distances(size, &points, queries.iter().copied(), reach, |d| found.push(d));

            assert_eq!(found.len(), queries.len());
            for (query, found) in queries.iter().zip(found) {
                let between = |point: &u32| {
                    let dx = (point % width).abs_diff(query % width);
                    let dy = (point / width).abs_diff(query / width);
                    u64::from(dx * dx + dy * dy)
                };
                let nearest = points.iter().map(between).min().unwrap_or(FAR);
                assert_eq!(found.min(reach * reach + 1), nearest.min(reach * reach + 1));
            }
        }
    }
}
