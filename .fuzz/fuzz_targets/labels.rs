//! Label files: `.seg` and PNG.

#![no_main]

use cmmh::{LabelMap, export};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(labels) = LabelMap::decode(bytes)
        && labels.len() < 1 << 16
        && let Ok(png) = export::label_png(&labels)
    {
        assert_eq!(LabelMap::decode(&png).unwrap(), labels);
    }
});
