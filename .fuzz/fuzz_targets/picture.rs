//! Picture files.

#![no_main]

use cmmh::Picture;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A large picture takes long and reaches no other code.
    if let Ok((width, height)) = Picture::dimensions(bytes)
        && width * height < 1 << 16
        && let Ok(picture) = Picture::decode(bytes)
    {
        assert_eq!(picture.size(), (width, height));
    }
});
