//! The last few values of a costly function. They save time, and never change a result.

use std::sync::{Mutex, PoisonError};

use crate::error::Result;

/// The most recently used is last.
pub struct Recent<Key, Value, const KEPT: usize>(Mutex<Vec<(Key, Value)>>);

impl<Key: PartialEq, Value: Clone, const KEPT: usize> Recent<Key, Value, KEPT> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// The value of `key`, which is made unless it is known.
    pub fn get(&self, key: Key, make: impl FnOnce() -> Result<Value>) -> Result<Value> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries().extract_if(.., |entry| entry.0 == key).last();
        let value = known.map_or_else(make, |entry| Ok(entry.1))?;
        let mut entries = entries();
        if entries.len() == KEPT {
            entries.remove(0);
        }
        entries.push((key, value.clone()));
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_that_was_used_longest_ago_is_forgotten() {
        let (recent, mut made) = (Recent::<char, (), 2>::new(), String::new());
        for key in "abacab".chars() {
            let make = || {
                made.push(key);
                Ok(())
            };
            recent.get(key, make).unwrap();
        }
        assert_eq!(made, "abcb");
    }
}
