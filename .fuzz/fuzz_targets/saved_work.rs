//! Saved work, as a file and as a bare manifest, which no checksum guards.

#![no_main]

use cmmh::editing::{SavedWork, Workspace};
use cmmh::export::{self, Format};

fn saved(work: &Workspace) -> Vec<u8> {
    work.save(&vec![0; work.all_annotations().len()], Default::default()).unwrap()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let opened = SavedWork::open(bytes, bytes.len() as u64).map(|file| file.workspace);
    let Ok(mut work) = opened.or_else(|_| SavedWork::restore(bytes)) else { return };
    let file = saved(&work);
    let copy = SavedWork::open(&file, file.len() as u64).unwrap().workspace;
    assert_eq!(saved(&copy), file);

    _ = work.merge(&copy);
    for annotations in work.all_annotations().filter(|annotations| annotations.size().0 * annotations.size().1 < 1 << 16) {
        for &format in Format::ALL {
            _ = export::objects(&work, annotations.id(), format);
        }
    }
});
