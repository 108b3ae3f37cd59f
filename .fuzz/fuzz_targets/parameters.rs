//! Parameter files.

#![no_main]

use cmmh::Options;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(options) = Options::from_parameter_file(bytes) {
        let file = options.to_parameter_file();
        assert_eq!(Options::from_parameter_file(file.as_bytes()).unwrap(), options);
    }
});
