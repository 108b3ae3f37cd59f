//! One message (eq. 7), in time linear in the number of layers.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};

pub const LANES: usize = 4;

/// The values of four layers as one SIMD vector. Lanes past the last layer have infinite belief.
pub type Lanes = [f32; LANES];

/// Blocks in the longest row: 64 layers.
const MOST_BLOCKS: usize = 16;

/// Replaces `message` by min over j of (sender − reply)[j] + slope × |i − j|, less its least
/// value, and keeps the receiver's belief in step.
pub fn send(
    sender: &[Lanes],
    reply: &[Lanes],
    slope: f32,
    message: &mut [Lanes],
    receiver: &mut [Lanes],
) {
    dispatch!(Level::baseline(), simd => send_with(simd, sender, reply, slope, message, receiver));
}

/// This is the L1 distance transform: one pass up the layers and one down.
#[inline(always)]
fn send_with<S: Simd>(
    simd: S,
    sender: &[Lanes],
    reply: &[Lanes],
    slope: f32,
    message: &mut [Lanes],
    receiver: &mut [Lanes],
) {
    let load = |lanes: &Lanes| f32x4::load_array_ref(simd, lanes);
    let far = f32x4::splat(simd, f32::INFINITY);
    let ramp = load(&[1.0, 2.0, 3.0, 4.0]) * slope;
    // Shifts by one lane and by two reach every lane of a block. `carried` comes from the adjacent
    // block.
    let mut rising = [far; MOST_BLOCKS];
    let (mut carried, mut least) = (far, far);
    for ((rising, sender), reply) in rising.iter_mut().zip(sender).zip(reply) {
        let mut lanes = load(sender) - load(reply);
        least = least.min(lanes);
        lanes = lanes.min(far.slide::<3>(lanes) + slope);
        lanes = lanes.min(far.slide::<2>(lanes) + 2.0 * slope);
        *rising = lanes.min(carried + ramp);
        carried = f32x4::splat(simd, rising[3]);
    }
    let (least, ramp) = (least.reduce_min(), ramp.reverse());
    carried = far;
    for ((mut lanes, message), receiver) in rising.into_iter().zip(message).zip(receiver).rev() {
        lanes = lanes.min(lanes.slide::<1>(far) + slope);
        lanes = lanes.min(lanes.slide::<2>(far) + 2.0 * slope);
        lanes = lanes.min(carried + ramp);
        carried = f32x4::splat(simd, lanes[0]);
        (load(receiver) + (lanes - least - load(message))).store_array(receiver);
        (lanes - least).store_array(message);
    }
}
