//! Each preset gives its golden label maps, which the browser tests hold the wasm builds to.

use std::fs;

use cmmh::{LabelMap, Options, Picture, Preset, segment};

#[test]
fn every_preset_gives_its_golden_label_maps() {
    for (stem, extension) in [("coffee", "png"), ("coins", "png"), ("rocket", "jpg")] {
        let file = fs::read(format!("www/app/public/samples/{stem}.{extension}")).unwrap();
        let picture = Picture::decode(&file).unwrap();
        for &preset in Preset::ALL {
            let path = format!("tests/fixtures/golden/{}/{stem}.labels.png", preset.name());
            let golden = LabelMap::decode(&fs::read(&path).unwrap()).unwrap();
            let made = segment(picture.clone(), &Options::new(preset)).unwrap();
            assert!(made.labels() == golden.labels(), "the labels differ from {path}");
        }
    }
}
