use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use super::Folder;

const TUNE: &str = "tune 0.png 1.png 2.png --truth truth --preset felzenszwalb";

#[test]
fn the_file_gives_the_scores_that_were_printed() {
    let folder = Folder::new();
    folder.scenes(3);
    let table = folder.succeeds(&format!("{TUNE} --objective cov --generations 3 --out p.json"));
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(rows[0], ["generation", "training", "held-back", "sigma", "k", "min-size"]);
    assert_eq!((rows.len(), rows[1][0], &rows[1][3..]), (6, "baseline", &["0.8", "300", "50"][..]));

    for (pictures, printed) in [("0.png 1.png", rows[5][1]), ("2.png", rows[5][2])] {
        let scores =
            folder.succeeds(&format!("eval {pictures} --truth truth --params p.json --json"));
        let scores: Value = serde_json::from_str(&scores).unwrap();
        assert_eq!(format!("{:.4}", scores["mean"]["cov"].as_f64().unwrap()), printed);
    }
}

#[test]
fn only_the_named_options_vary_and_test_pictures_are_not_trained_on() {
    let folder = Folder::new();
    folder.scenes(3);
    let flags = "--vary min-size --generations 0 --out p.json --json --test 1.png";
    let [out, notes] = folder.run(&format!("{TUNE} {flags}"), true);
    assert!(notes.contains("on 2 pictures, with 1 held back"), "{notes}");
    let generation: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(generation["best"]["k"], 300.0);
    assert_ne!(generation["best"]["minSize"], 50);
}

#[test]
fn a_search_that_is_killed_leaves_its_best_so_far() {
    let folder = Folder::new();
    folder.scenes(3);
    let mut command = folder.command(&format!("{TUNE} --generations 10000 --out p.json"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    let options = cmmh::Options::from_parameter_file(&folder.read("p.json")).unwrap();
    assert_eq!(options.preset(), cmmh::Preset::Felzenszwalb);
}

#[test]
fn every_missing_or_wrong_sized_label_file_is_named_before_any_work() {
    let folder = Folder::new();
    folder.scenes(3);
    std::fs::remove_file(folder.path("truth/0.png")).unwrap();
    folder.columns("truth/2.png", |_| 1);
    let phrases = ["has no 0.png", "2.png: the labels are 60×40", "nothing was tuned"];
    assert_eq!(folder.fails(&format!("{TUNE} --out p.json"), &phrases), "");
    assert!(!folder.path("p.json").exists());
}

#[test]
fn bad_settings_and_an_input_as_the_output_are_refused() {
    let folder = Folder::new();
    folder.scenes(3);
    for (flags, phrase) in [
        ("--out truth/1.png", "is an input"),
        ("--out truth", "not a file"),
        ("--out p.json --population 1", "`population`"),
        ("--out p.json --hold-back 1", "hold back"),
        ("--out p.json --vary lambda", "`lambda`"),
    ] {
        assert_eq!(folder.fails(&format!("{TUNE} {flags}"), &[phrase]), "");
    }
}

#[test]
fn a_loss_on_the_held_back_pictures_is_not_recommended() {
    let folder = Folder::new();
    // Training rewards ignoring the border that the held-back picture's labels have.
    for name in ["a.png", "b.png"] {
        folder.halves(name, 10);
    }
    folder.columns("truth/a.png", |_| 0);
    folder.columns("truth/b.png", |x| u8::from(x >= 10));
    let flags = "--preset felzenszwalb --sigma 0 --objective cov --generations 4";
    let [_, said] =
        folder.run(&format!("tune a.png --test b.png --truth truth --out p.json {flags}"), true);
    assert!(said.contains("worse than the baseline") && !said.contains("Use it"), "{said}");
}
