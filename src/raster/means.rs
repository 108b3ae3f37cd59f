//! Mean colours for showing regions.

use super::{Picture, Plane};

/// Each region's red, green and blue, weighted by alpha and summed, and then its summed alpha.
#[derive(Clone, Debug)]
pub struct ColourSums(Vec<[u64; 4]>);

impl ColourSums {
    /// Sums a picture over a map of its size whose values are below `count`.
    pub(crate) fn new(picture: &Picture, regions: &Plane<u32>, count: usize) -> Self {
        let weighted = picture.iter().map(|pixel| {
            let [r, g, b, alpha] = pixel.map(u64::from);
            [r * alpha, g * alpha, b * alpha, alpha]
        });
        Self::gather(weighted, regions, count)
    }

    /// The sums of unions of these regions, where region `r` is part of `parts[r]`.
    pub(crate) fn grouped(&self, parts: &[u32], count: usize) -> Self {
        Self::gather(self.0.iter().copied(), parts, count)
    }

    fn gather(values: impl Iterator<Item = [u64; 4]>, owners: &[u32], count: usize) -> Self {
        let mut sums = vec![[0; 4]; count];
        for (value, &owner) in values.zip(owners) {
            sums[owner as usize].iter_mut().zip(value).for_each(|(sum, value)| *sum += value);
        }
        Self(sums)
    }

    /// Each region's mean, opaque unless nothing of the region shows.
    pub(crate) fn means(&self) -> impl Iterator<Item = [u8; 4]> {
        self.0.iter().map(|&[r, g, b, weight]| {
            let mean = |sum: u64| ((sum + weight / 2) / weight.max(1)) as u8;
            [mean(r), mean(g), mean(b), if weight > 0 { 255 } else { 0 }]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transparent_pixels_do_not_tint_a_mean() {
        let rgba = [[10, 0, 0, 255], [21, 0, 0, 255], [200, 200, 200, 0]].concat();
        let picture = Picture::from_rgba(3, 1, rgba).unwrap();
        let sums = ColourSums::new(&picture, &Plane::from_rows(3, vec![0, 1, 2]), 3);
        assert_eq!(sums.means().last(), Some([0; 4]));
        assert_eq!(Vec::from_iter(sums.grouped(&[0, 0, 0], 1).means()), [[16, 0, 0, 255]]);
    }
}
