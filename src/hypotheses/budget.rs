//! A limit on the memory of a volume and of all that is computed from it.
//!
//! That memory follows the number of atoms, which no option states. Fine hypotheses with a small
//! `minSize` can make every pixel an atom, and would then need many times the picture's memory.

use crate::error::{Result, bail};

/// What a volume, its costs and its messages may take together.
pub const MOST_VOLUME_BYTES: u64 = 1 << 30;

/// For each atom in each layer: its segment, its costs, its beliefs, and its borders' messages.
const BYTES_PER_CHOICE: u64 = 64;

/// For each segment of each layer: its sums, and what the learned cost knows of it.
const BYTES_PER_SEGMENT: u64 = 256;

/// The memory that a volume of this size will take.
pub fn volume_bytes(atoms: usize, layers: usize, segments: usize) -> u64 {
    BYTES_PER_CHOICE * atoms as u64 * layers as u64 + BYTES_PER_SEGMENT * segments as u64
}

/// Refuses to go on with a volume that will take at least this much.
pub fn check(bytes: u64) -> Result<()> {
    if bytes > MOST_VOLUME_BYTES {
        bail!(
            TooLarge,
            "the hypotheses cut this picture into so many pieces that they need more than {} GiB: \
             raise `minSize`, or lower `hypotheses` or `workingPixels`",
            MOST_VOLUME_BYTES >> 30
        );
    }
    Ok(())
}
