//! A priority queue for millions of keys, most of which go stale before their turn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A key's high half is a float that is not negative. Keys that agree in its exponent and first four
/// digits share a bucket.
const SHIFT: u32 = 51;

/// Gives its keys lowest first. Only the lowest bucket is kept in order, so the heap fits in the
/// processor's cache, and a key that has gone stale in a later bucket never enters it.
pub struct Queue {
    heap: BinaryHeap<Reverse<u64>>,
    /// Those before `next` have gone into the heap.
    buckets: Vec<Vec<u64>>,
    next: usize,
}

impl Queue {
    pub fn new() -> Self {
        Self { heap: BinaryHeap::new(), buckets: vec![Vec::new(); 1 << (63 - SHIFT)], next: 0 }
    }

    pub fn push(&mut self, key: u64) {
        match (key >> SHIFT) as usize {
            bucket if bucket < self.next => self.heap.push(Reverse(key)),
            bucket => self.buckets[bucket].push(key),
        }
    }

    /// Takes the lowest key that is current, if it is below `limit`. A stale key must stay stale.
    pub fn pop_below(&mut self, limit: u64, is_current: impl Fn(u64) -> bool) -> Option<u64> {
        loop {
            match self.heap.peek() {
                Some(&Reverse(key)) if key < limit => {
                    self.heap.pop();
                    if is_current(key) {
                        return Some(key);
                    }
                }
                None if (self.next as u64) << SHIFT < limit => {
                    let keys = std::mem::take(self.buckets.get_mut(self.next)?);
                    self.heap.extend(keys.into_iter().filter(|&key| is_current(key)).map(Reverse));
                    self.next += 1;
                }
                _ => return None,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn current_keys_come_lowest_first_whenever_they_were_pushed() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut key = || u64::from(random.f32().to_bits()) << 32 | random.u64(..4);
        let (mut queue, mut waiting) = (Queue::new(), Vec::new());
        for _ in 0..2000 {
            let (new, limit) = (key(), key());
            queue.push(new);
            waiting.extend((new & 1 == 0).then_some(new));
            waiting.sort_unstable_by_key(|&key| Reverse(key));
            let lowest = waiting.pop_if(|&mut key| key < limit);
            assert_eq!(queue.pop_below(limit, |key| key & 1 == 0), lowest);
        }
    }
}
