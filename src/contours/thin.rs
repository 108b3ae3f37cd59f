//! The binary contour map E_R of eq. 2.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::raster::Plane;

/// The four directions across a contour, and the inverse of each one's length.
const ACROSS: [(isize, isize, f32); 4] =
    [(1, 0, 1.0), (0, 1, 1.0), (1, 1, FRAC_1_SQRT_2), (1, -1, FRAC_1_SQRT_2)];

/// Keeps the ridges whose √strength is 2.5 deviations above the mean, one pixel wide.
pub fn thin(strength: &Plane<f32>) -> Plane<bool> {
    let roots = ridge_roots(strength);
    let (sum, squares) =
        roots.iter().fold((0.0, 0.0), |(s, q), &v| (s + f64::from(v), q + f64::from(v * v)));
    let mean = sum / roots.len() as f64;
    let threshold =
        (mean + 2.5 * (squares / roots.len() as f64 - mean * mean).max(0.0).sqrt()) as f32;
    let mut map = roots.map(|&root| root > threshold);
    remove_corners(&mut map);
    map
}

/// √strength where it peaks in the direction in which it changes most, and 0 elsewhere.
fn ridge_roots(strength: &Plane<f32>) -> Plane<f32> {
    let (width, height) = strength.size();
    Plane::par_rows(width, height, |y, row| {
        // Five rows, with the edge repeated twice at each end.
        let lines = [-2, -1, 0, 1, 2].map(|dy| {
            let line = strength.row(y.saturating_add_signed(dy).min(height - 1));
            [&[line[0]; 2], line, &[line[width - 1]; 2]].concat()
        });
        let shifted =
            |dx: isize, dy: isize| &lines[(dy + 2) as usize][(dx + 2) as usize..][..width];
        let (here, row, mut most) = (shifted(0, 0), &mut row[..width], vec![0.0; width]);
        for (dx, dy, scale) in ACROSS {
            let (back, ahead) = (shifted(-dx, -dy), shifted(dx, dy));
            let (far_back, far_ahead) = (shifted(-2 * dx, -2 * dy), shifted(2 * dx, 2 * dy));
            for x in 0..width {
                let change =
                    ((here[x] - far_ahead[x]).abs() + (here[x] - far_back[x]).abs()) * scale;
                let peak = if (here[x] >= ahead[x]) & (here[x] > back[x]) { here[x] } else { 0.0 };
                let so_far = (most[x], row[x]);
                (most[x], row[x]) = if change > so_far.0 { (change, peak) } else { so_far };
            }
        }
        row.iter_mut().for_each(|peak| *peak = peak.sqrt());
    })
}

/// Removes the inner pixel of each right-angled step, whose two neighbours touch anyway.
fn remove_corners(map: &mut Plane<bool>) {
    let (width, height) = map.size();
    let map = map.values_mut();
    for y in 1..height - 1 {
        for at in y * width + 1..(y + 1) * width - 1 {
            if !map[at] {
                continue;
            }
            let (up, down, left, right) =
                (map[at - width], map[at + width], map[at - 1], map[at + 1]);
            if up != down && left != right {
                let opposite = if up { at + width } else { at - width };
                map[at] = map[if left { opposite + 1 } else { opposite - 1 }];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_ridge_becomes_its_middle_line_and_a_flat_map_has_none() {
        let ridge = Plane::from_fn(30, 9, |x, _| 1.0 / (1.0 + (x as f32 - 12.0).powi(2)));
        assert_eq!(thin(&ridge), Plane::from_fn(30, 9, |x, _| x == 12));
        assert!(thin(&ridge.map(|_| 0.3)).iter().all(|on| !on));
    }
}
