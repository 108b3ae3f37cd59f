use serde_json::Value;

use super::Folder;

fn json(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.succeeds(&format!("{line} --json"))).unwrap()
}

#[test]
fn label_maps_are_scored_against_every_human_and_averaged_over_pictures() {
    let folder = Folder::new();
    for stem in ["a", "b"] {
        folder.halves(&format!("{stem}.png"), 30);
        folder.columns(&format!("ours/{stem}.labels.png"), |x| u8::from(x >= 30));
    }
    folder.columns("truth/a_1.png", |x| u8::from(x >= 30));
    folder.columns("truth/a_2.png", |_| 7);
    folder.halves("truth/b.png", 30);

    let found = json(&folder, "eval a.png b.png --truth truth --labels ours");
    assert_eq!(found["pictures"][0]["humans"], 2);
    assert_eq!(found["pictures"][0]["voi"], 0.5);
    assert_eq!(found["pictures"][1]["pri"], 1.0);
    assert_eq!(found["mean"]["cov"], 0.875);
    let table = folder.succeeds("eval a.png b.png --truth truth --labels ours --paper-protocol");
    assert!(table.contains("BDE-paper") && table.lines().last().unwrap().contains("0.87500"));
}

#[test]
fn a_preset_scores_the_same_as_the_label_maps_that_it_writes() {
    let folder = Folder::new();
    folder.scenes(2);
    folder.succeeds("segment 0.png 1.png --out out --preset felzenszwalb");
    assert_eq!(
        json(&folder, "eval 0.png 1.png --truth truth --preset felzenszwalb"),
        json(&folder, "eval 0.png 1.png --truth truth --labels out"),
    );
}

#[test]
fn berkeleys_files_are_read_where_the_download_has_them() {
    let folder = Folder::new();
    folder.halves("images/test/7.png", 25);
    let runs: String = (0..40).map(|y| format!("0 {y} 0 19\n1 {y} 20 59\n")).collect();
    folder.write("human/color/1102/7.seg", format!("width 60\nheight 40\ndata\n{runs}"));
    let found = json(&folder, "eval images/test/7.png --truth . --preset untrained");
    assert_eq!(found["mean"]["bde"], 4.5);
}

#[test]
fn the_error_maps_show_the_extra_edge() {
    let folder = Folder::new();
    folder.halves("a.png", 45);
    folder.columns("truth/a.png", |x| u8::from(x >= 10));
    folder.succeeds("eval a.png --truth truth --preset untrained --maps maps");
    assert_eq!(folder.list("maps").len(), 6);
    assert_eq!(folder.labels("maps/a.over.png").row(3)[43..47], [0, 255, 255, 0]);
    assert_eq!(folder.labels("maps/a.under.png").row(3)[8..12], [0, 255, 255, 0]);
}

#[test]
fn pictures_without_usable_labels_are_named_and_left_out_of_the_mean() {
    let folder = Folder::new();
    folder.scenes(2);
    folder.halves("a.png", 30);
    folder.columns("truth/1.png", |_| 1);
    let table = folder.fails(
        "eval 0.png 1.png a.png --truth truth --preset felzenszwalb",
        &["has no a.png", "1.png: the labels are 60×40, not 240×180"],
    );
    assert!(table.contains("mean of 1 "), "{table}");
}

#[test]
fn ignored_pixels_count_in_no_score() {
    let folder = Folder::new();
    folder.halves("a.png", 20);
    folder.columns("truth/a.png", |x| if (16..30).contains(&x) { 255 } else { u8::from(x > 20) });
    let cov = |flags: &str| {
        let out =
            folder.succeeds(&format!("eval a.png --truth truth --preset untrained --json{flags}"));
        serde_json::from_str::<serde_json::Value>(&out).unwrap()["mean"]["cov"].as_f64().unwrap()
    };
    assert!(cov("") < 0.8 && cov(" --ignore 255") == 1.0);
    let line = "tune a.png --truth truth --out p.json --generations 0 --objective cov --ignore 255";
    assert!(
        folder.succeeds(&format!("{line} --preset untrained")).contains("baseline      1.0000")
    );
}
