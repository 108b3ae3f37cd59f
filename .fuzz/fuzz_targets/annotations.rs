//! Annotations from other tools. The first byte says which kind of file the rest is.

#![no_main]

use std::io::Cursor;

use cmmh::editing::Workspace;
use cmmh::export::{self, Format};
use cmmh::import::Unpacker;

const NAMES: [&str; 6] = ["coco.json", "cat.txt", "classes.txt", "data.yaml", "cat.png", "cat.classes.png"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&kind, file)) = bytes.split_first() else { return };
    let mut work = Workspace::default();
    let picture = work.add_picture("cat.jpg", (40, 30)).unwrap();
    let yolo = ("labels/cat.txt", &b"0 .1 .1 .5 .1 .5 .5"[..]);
    let Some(name) = NAMES.get(usize::from(kind) % 7) else {
        return Unpacker::new(Cursor::new(file)).into_iter().flatten().for_each(drop);
    };
    match work.import(&[(name, file), yolo], &[]) {
        Ok(report) => assert_eq!(report.objects, work.annotations(picture).unwrap().objects().len()),
        Err(_) => return assert!(work.classes().is_empty()),
    }
    let written = export::objects(&work, picture, Format::CocoRle).unwrap();
    assert_eq!(work.import(&[("again.json", &written)], &[]).unwrap().objects, 0);
});
