//! Pixels that the labels mark as void, and that are left out of every score.

use std::collections::VecDeque;

use super::overlap::Overlay;
use crate::error::{Result, bail};
use crate::raster::{LabelMap, Plane};

/// The pixels that any human marks as void.
#[derive(Debug)]
pub(super) struct Void {
    pub mask: Plane<bool>,
    /// The humans' labels of all the other pixels.
    scored: Overlay,
}

impl Void {
    /// `None` if no pixel has the label `void`.
    pub fn new(humans: &[LabelMap], void: u32) -> Result<Option<Self>> {
        let mut mask = humans[0].map(|_| false);
        for human in humans {
            mask.values_mut().iter_mut().zip(human.iter()).for_each(|(m, &l)| *m |= l == void);
        }
        if !mask.contains(&false) {
            bail!(BadInput, "every pixel has the ignored label {void}, so none is left to score");
        }
        Ok(mask.contains(&true).then(|| {
            let rows = humans.iter().map(|human| unmasked(&mask, human));
            let scored =
                Overlay::new(&Vec::from_iter(rows.map(|row| Plane::from_rows(1, row).into())));
            Self { mask, scored }
        }))
    }

    /// Calls `measure` with the humans' and our labels of the scored pixels.
    pub fn measure<T>(&self, labels: &LabelMap, measure: fn(&Overlay, &[u32]) -> T) -> T {
        measure(&self.scored, &unmasked(&self.mask, labels))
    }

    /// For each pixel, the scored pixel that stands in for it when borders are compared.
    ///
    /// Void bands often hide the very borders that are to be found. Each void pixel goes with the
    /// nearest scored pixel of its own segment in `labels`, or of any if its segment has none. So a
    /// border may run anywhere in the band at no cost, and one that is missing is still missed.
    pub fn stand_ins(&self, labels: &LabelMap) -> Plane<u32> {
        const NONE: u32 = u32::MAX;
        let (width, length) = (labels.width(), labels.len());
        let own = |(pixel, &void)| if void { NONE } else { pixel };
        let mut stand_ins: Vec<u32> = (0..).zip(self.mask.iter()).map(own).collect();
        let neighbours = |pixel: usize| {
            let (left, right) = (!pixel.is_multiple_of(width), !(pixel + 1).is_multiple_of(width));
            let sides = [(left, pixel.wrapping_sub(1)), (right, pixel + 1)];
            let all =
                [(true, pixel.wrapping_sub(width)), (true, pixel + width)].into_iter().chain(sides);
            all.filter(move |&(exists, other)| exists && other < length).map(|(_, other)| other)
        };
        for may_cross_borders in [false, true] {
            let open = (0..length).filter(|&pixel| stand_ins[pixel] == NONE);
            let mut front: VecDeque<_> =
                open.flat_map(neighbours).filter(|&pixel| stand_ins[pixel] != NONE).collect();
            while let Some(pixel) = front.pop_front() {
                for other in neighbours(pixel) {
                    if stand_ins[other] == NONE
                        && (may_cross_borders || labels[other] == labels[pixel])
                    {
                        stand_ins[other] = stand_ins[pixel];
                        front.push_back(other);
                    }
                }
            }
        }
        Plane::from_rows(width, stand_ins)
    }
}

fn unmasked(mask: &[bool], labels: &[u32]) -> Vec<u32> {
    labels.iter().zip(mask).filter(|(_, void)| !**void).map(|(&label, _)| label).collect()
}
