use serde_json::{Value, json};

use super::testing::{drawn, numbered, random_labels};
use super::*;
use crate::{ErrorCode, Options, Picture, Preset, Progress, Session};

const PICTURE: u32 = 1;

/// A row of eight atoms. The result is `11112233`.
fn row() -> (Workspace, Choices) {
    let layers: [&[u32]; 4] =
        [&[0, 1, 2, 3, 4, 5, 6, 7], &[0, 0, 1, 1, 2, 2, 3, 3], &[0, 0, 0, 0, 0, 0, 1, 1], &[0; 8]];
    let atoms = LabelRuns::new(&numbered(&["12345678"]));
    let choices = Choices::new(&numbered(&["11112233"]), &atoms, &layers);
    let mut work = Workspace::default();
    work.add_picture("row.png", (8, 1)).unwrap();
    (work, choices)
}

fn at(columns: &[f64]) -> Vec<Point> {
    columns.iter().map(|&x| [x + 0.5, 0.5]).collect()
}

#[track_caller]
fn assert_selected(work: &Workspace, expected: &str) {
    assert_eq!(**work.annotations(PICTURE).unwrap().selection(), drawn(&[expected]));
}

fn manifest(work: &Workspace) -> Value {
    let head = work.save(&vec![0; work.all_annotations().len()], Value::Null).unwrap();
    serde_json::from_slice(&head[SavedWork::PREAMBLE..]).unwrap()
}

/// Everything that undo covers.
fn contents(work: &Workspace) -> [Value; 2] {
    let mut manifest = manifest(work);
    ["classes", "pictures"].map(|key| manifest[key].take())
}

#[test]
fn a_click_grows_and_shrinks_through_the_hypotheses_that_hold_it() {
    let (mut work, choices) = row();
    work.select(PICTURE, &choices, Tool::Click, &at(&[2.0]), Mode::Replace).unwrap();
    assert_selected(&work, "####....");
    for expected in ["######..", "########", "########"] {
        work.grow(PICTURE).unwrap();
        assert_selected(&work, expected);
    }
    assert!(!work.annotations(PICTURE).unwrap().can_grow());
    for expected in ["######..", "####....", "..##....", "..#.....", "..#....."] {
        work.shrink(PICTURE).unwrap();
        assert_selected(&work, expected);
    }
    assert!(!work.annotations(PICTURE).unwrap().can_shrink());
}

#[test]
fn holes_are_filled_unless_they_reach_the_frame_and_specks_are_removed() {
    let mut work = Workspace::default();
    work.add_picture("", (10, 4)).unwrap();
    let selected = |work: &Workspace| Mask::clone(work.annotations(PICTURE).unwrap().selection());
    let start = ["########.#", "#..##.##..", "#####.##..", "#####.##.."];
    work.paint(PICTURE, drawn(&start), Mode::Replace).unwrap();
    work.fill_holes(PICTURE).unwrap();
    assert_eq!(selected(&work), drawn(&[start[0], start[2], start[2], start[2]]));
    work.remove_specks(PICTURE).unwrap();
    assert_eq!(selected(&work), drawn(&["########..", start[2], start[2], start[2]]));
}

#[test]
fn without_a_model_no_object_is_taken() {
    let (mut work, choices) = row();
    let refusal = work.select(PICTURE, &choices, Tool::Object, &at(&[2.0]), Mode::Add).unwrap_err();
    assert_eq!(refusal.code(), ErrorCode::Weights);
}

#[test]
fn growing_and_shrinking_move_only_the_last_gesture() {
    let (mut work, choices) = row();
    work.invert(PICTURE).unwrap();
    work.select(PICTURE, &choices, Tool::Click, &at(&[7.0]), Mode::Subtract).unwrap();
    work.select(PICTURE, &choices, Tool::Click, &at(&[0.0]), Mode::Subtract).unwrap();
    assert_selected(&work, "....##..");
    work.shrink(PICTURE).unwrap();
    assert_selected(&work, "..####..");
}

#[test]
fn a_stroke_takes_the_segments_between_its_points() {
    let (mut work, choices) = row();
    work.select(PICTURE, &choices, Tool::Stroke, &at(&[3.0, 6.0]), Mode::Add).unwrap();
    assert_selected(&work, "########");
}

#[test]
fn a_stroke_splits_a_segment_to_spare_an_earlier_click() {
    let (mut work, choices) = row();
    work.select(PICTURE, &choices, Tool::Click, &at(&[0.0]), Mode::Replace).unwrap();
    work.select(PICTURE, &choices, Tool::Stroke, &at(&[3.0]), Mode::Subtract).unwrap();
    assert_selected(&work, "##......");
}

#[test]
fn a_lasso_takes_only_the_segments_within_it() {
    let (mut work, choices) = row();
    let corners = [[3.0, -1.0], [7.0, -1.0], [7.0, 2.0], [3.0, 2.0]];
    work.select(PICTURE, &choices, Tool::Lasso, &corners, Mode::Replace).unwrap();
    assert_selected(&work, "....##..");
}

#[test]
fn a_click_outside_the_picture_selects_nothing() {
    let (mut work, choices) = row();
    work.select(PICTURE, &choices, Tool::Click, &at(&[-1.0, 8.0]), Mode::Add).unwrap();
    assert_selected(&work, "........");
    assert!(!work.can_undo());
}

#[test]
fn an_object_keeps_its_id_and_class_when_reshaped() {
    let (mut work, _) = row();
    let class = work.add_class(" cup ").unwrap();
    work.paint(PICTURE, drawn(&["#.....##"]), Mode::Add).unwrap();
    let id = work.keep(PICTURE, Some(class)).unwrap();
    assert_selected(&work, "........");

    work.select_object(id, Mode::Replace).unwrap();
    work.brush(PICTURE, &at(&[7.0]), 0.0, Mode::Subtract).unwrap();
    work.reshape(id).unwrap();
    let expected =
        Object { id, class: Some(class), mask: drawn(&["#.....#."]).into(), doubt: None };
    assert_eq!(work.annotations(PICTURE).unwrap().objects(), [expected]);
    assert_eq!(work.add_class("cup").unwrap(), class);
}

#[test]
fn an_id_is_not_used_again_after_undo_or_saving() {
    let (mut work, _) = row();
    work.invert(PICTURE).unwrap();
    let first = work.keep(PICTURE, None).unwrap();
    assert_eq!(work.undo(), Some(PICTURE));
    let mut restored = SavedWork::restore(manifest(&work).to_string().as_bytes()).unwrap();
    assert!(restored.keep(PICTURE, None).unwrap() > first);
}

#[test]
fn removing_a_class_keeps_its_objects() {
    let (mut work, _) = row();
    let class = work.add_class("cup").unwrap();
    work.invert(PICTURE).unwrap();
    work.keep(PICTURE, Some(class)).unwrap();
    work.remove_class(class).unwrap();
    assert_eq!(work.annotations(PICTURE).unwrap().objects()[0].class, None);
}

#[test]
fn merged_work_shares_classes_by_name_and_is_one_step() {
    let [mut work, other] = [["cup", "spoon"], ["saucer", "cup"]].map(|names| {
        let (mut work, _) = row();
        for name in names {
            let class = work.add_class(name).unwrap();
            work.invert(PICTURE).unwrap();
            work.keep(PICTURE, Some(class)).unwrap();
        }
        work
    });
    let before = contents(&work);
    assert_eq!(work.merge(&other).unwrap(), [2]);
    let objects = work.annotations(2).unwrap().objects().iter();
    let named = objects.map(|o| (o.id, work.class(o.class.unwrap()).unwrap().name.as_str()));
    assert_eq!(named.collect::<Vec<_>>(), [(3, "saucer"), (4, "cup")]);
    assert_eq!(work.classes().len(), 3);
    work.undo();
    assert_eq!(contents(&work), before);
}

#[test]
fn merging_work_into_itself_adds_only_what_has_since_been_removed() {
    let (mut work, _) = row();
    for pixels in ["#.......", "......##"] {
        work.paint(PICTURE, drawn(&[pixels]), Mode::Replace).unwrap();
        work.keep(PICTURE, None).unwrap();
    }
    let saved = SavedWork::restore(manifest(&work).to_string().as_bytes()).unwrap();
    let before = manifest(&work);
    assert_eq!(work.merge_matching(&saved, &[[PICTURE; 2]]).unwrap(), [PICTURE]);
    assert_eq!(manifest(&work), before);

    work.remove_object(1).unwrap();
    work.merge_matching(&saved, &[[PICTURE; 2]]).unwrap();
    let objects = work.annotations(PICTURE).unwrap().objects().iter();
    assert_eq!(Vec::from_iter(objects.map(|o| (o.id, o.mask.area()))), [(2, 2), (3, 1)]);
}

#[test]
fn a_correction_is_undone_saved_and_ended_with_its_selection() {
    let (mut work, _) = row();
    let correcting = |work: &Workspace| work.annotations(PICTURE).unwrap().correcting();
    work.paint(PICTURE, drawn(&["##......"]), Mode::Replace).unwrap();
    let object = work.keep(PICTURE, None).unwrap();
    work.paint(PICTURE, drawn(&["......##"]), Mode::Replace).unwrap();
    work.correct(object).unwrap();
    work.undo();
    assert_eq!(correcting(&work), None);

    work.redo();
    work.paint(PICTURE, drawn(&["..#....."]), Mode::Add).unwrap();
    let restored = SavedWork::restore(manifest(&work).to_string().as_bytes()).unwrap();
    assert_eq!(correcting(&restored), Some(object));
    for (pixels, mode) in [("###.....", Mode::Subtract), ("###.....", Mode::Replace)] {
        work.paint(PICTURE, drawn(&[pixels]), mode).unwrap();
        assert_eq!(correcting(&work), None);
        work.undo();
    }
}

#[test]
fn renaming_a_class_onto_another_merges_them() {
    let (mut work, _) = row();
    let [bird, typo] = ["bird", "brid"].map(|name| work.add_class(name).unwrap());
    work.invert(PICTURE).unwrap();
    work.keep(PICTURE, Some(typo)).unwrap();
    work.rename_class(typo, "bird").unwrap();
    assert_eq!(work.classes().len(), 1);
    assert_eq!(work.annotations(PICTURE).unwrap().objects()[0].class, Some(bird));
}

#[test]
fn corrected_labels_lay_each_object_over_the_result() {
    let (mut work, _) = row();
    work.paint(PICTURE, drawn(&["...###.#"]), Mode::Add).unwrap();
    work.keep(PICTURE, None).unwrap();
    let corrected = work.annotations(PICTURE).unwrap().corrected(&numbered(&["01112233"])).unwrap();
    assert_eq!(corrected, numbered(&["01122232"]));
}

#[test]
fn a_click_takes_the_results_segment_whatever_the_cache_held_before() {
    let mut random = fastrand::Rng::with_seed(9);
    let patches = random_labels(&mut random, (12, 9), 5);
    let pixel =
        |i: usize| [50 * patches.row(i / 120 / 10)[i % 120 / 10] as u8, 90, i as u8 % 7, 255];
    let picture = Picture::from_rgba(120, 90, (0..120 * 90).flat_map(pixel).collect()).unwrap();
    let (mut session, mut cache) = (Session::new(picture), ChoicesCache::default());
    let mut work = Workspace::default();
    work.add_picture("a.png", (120, 90)).unwrap();
    for (working_pixels, detail) in [(3000, 0.1), (3000, 0.9), (20_000, 0.9), (20_000, 0.1)] {
        let mut options = Options::new(Preset::Untrained);
        options.set("workingPixels", json!(working_pixels)).unwrap();
        options.set("detail", json!(detail)).unwrap();
        let mut run = session.run(&options, Progress::default());
        for _ in 0..20 {
            let pixel = [random.usize(..120), random.usize(..90)];
            let (choices, point) = (cache.of(&mut run).unwrap(), pixel.map(|at| at as f64));
            work.select(PICTURE, choices, Tool::Click, &[point], Mode::Replace).unwrap();
            let expected = Mask::of_segments_at(&run.labels().unwrap(), &[pixel]).unwrap();
            assert_eq!(**work.annotations(PICTURE).unwrap().selection(), expected);
        }
    }
}

/// Any edit, often with ids that do not exist.
fn random_edit(work: &mut Workspace, choices: &Choices, random: &mut fastrand::Rng) -> bool {
    let (picture, id) = (random.u32(1..4), random.u32(1..6));
    let class = random.bool().then(|| random.u32(1..4));
    let mode = [Mode::Replace, Mode::Add, Mode::Subtract][random.usize(..3)];
    let tool = [Tool::Click, Tool::Stroke, Tool::Lasso][random.usize(..3)];
    let name = ["a", "b", "c", " "][random.usize(..4)];
    let points: Vec<Point> =
        (0..random.usize(..5)).map(|_| [0; 2].map(|_| 14.0 * random.f64() - 2.0)).collect();
    let outcome = match random.usize(..80) {
        0 => work.remove_picture(picture),
        1..4 => work.add_class(name).map(drop),
        4..6 => work.rename_class(id, name),
        6..8 => work.recolour_class(id, [random.u8(..2); 3]),
        8..10 => work.remove_class(id),
        10..20 => work.keep(picture, class).map(drop),
        20..22 => work.select_object(id, mode),
        22..24 => work.correct(id),
        24..28 => work.reshape(id),
        28..32 => work.classify(id, class),
        32..34 => work.remove_object(id),
        34..36 => work.invert(picture),
        36..38 => work.clear(picture),
        38..44 => work.brush(picture, &points, 3.0 * random.f64(), mode),
        44..52 => work.grow(picture),
        52..60 => work.shrink(picture),
        _ => work.select(picture, choices, tool, &points, mode),
    };
    outcome.is_ok()
}

fn random_choices(random: &mut fastrand::Rng) -> Choices {
    let size = (random.usize(1..12), random.usize(1..12));
    let atoms = random_labels(random, size, 20);
    let layers: Vec<Vec<u32>> =
        [12, 6, 3].map(|count| (0..20).map(|_| random.u32(..count)).collect()).into();
    let labels = atoms.map(|&atom| if atom == 0 { 0 } else { 1 + atom % 5 });
    let layers: Vec<_> = layers.iter().map(Vec::as_slice).collect();
    Choices::new(&labels, &LabelRuns::new(&atoms), &layers)
}

#[test]
fn any_edits_can_be_saved_undone_and_redone_and_failed_ones_change_nothing() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..60 {
        let choices = random_choices(&mut random);
        let mut work = Workspace::default();
        for name in ["a.png", "b.png"] {
            work.add_picture(name, choices.size()).unwrap();
        }
        let mut states = vec![contents(&work)];
        for _ in 0..80 {
            let succeeded = random_edit(&mut work, &choices, &mut random);
            if states.last() != Some(&contents(&work)) {
                assert!(succeeded);
                states.push(contents(&work));
            }
        }
        let restored = SavedWork::restore(manifest(&work).to_string().as_bytes()).unwrap();
        assert_eq!(manifest(&restored), manifest(&work));

        for state in states.iter().rev().skip(1) {
            work.undo();
            assert_eq!(&contents(&work), state);
        }
        assert!(!work.can_undo());
        for state in &states[1..] {
            work.redo();
            assert_eq!(&contents(&work), state);
        }
    }
}

#[test]
fn every_rung_holds_the_one_below_and_the_clicked_pixel() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..200 {
        let choices = random_choices(&mut random);
        let mut work = Workspace::default();
        work.add_picture("a.png", choices.size()).unwrap();
        work.select(PICTURE, &choices, Tool::Click, &[[0.5, 0.5]], Mode::Replace).unwrap();
        while work.annotations(PICTURE).unwrap().can_grow() {
            work.grow(PICTURE).unwrap();
        }
        while work.annotations(PICTURE).unwrap().can_shrink() {
            let larger = work.annotations(PICTURE).unwrap().selection().clone();
            work.shrink(PICTURE).unwrap();
            let smaller = work.annotations(PICTURE).unwrap().selection();
            assert!(smaller.area() < larger.area() && smaller.without(&larger).is_empty());
            assert!(smaller.to_plane()[0]);
        }
    }
}

#[test]
fn saved_work_that_is_cut_short_or_has_a_bit_changed_is_an_error() {
    let (mut work, _) = row();
    work.invert(PICTURE).unwrap();
    let head = work.save(&[3], json!({ "detail": 0.5 })).unwrap();
    let file = [&head[..], b"abc"].concat();
    let open = |bytes: &[u8]| SavedWork::open(bytes, bytes.len() as u64);

    let opened = open(&file).unwrap();
    assert_eq!(
        (opened.settings["detail"].as_f64(), opened.pictures[0].start),
        (Some(0.5), head.len() as u64)
    );
    assert!((0..file.len()).all(|length| open(&file[..length]).is_err()));
    for place in 0..head.len() {
        let mut changed = file.clone();
        changed[place] ^= 4;
        assert!(open(&changed).is_err());
    }
}

#[test]
fn what_is_wrong_with_a_manifest_is_named() {
    let (mut work, _) = row();
    for name in ["a", "b"] {
        let class = work.add_class(name).unwrap();
        work.invert(PICTURE).unwrap();
        work.keep(PICTURE, Some(class)).unwrap();
    }
    let faults = [
        ("/version", json!(2), "version 2"),
        ("/classes/1/name", json!("a"), "two classes"),
        ("/classes/1/id", json!(0), "class id 0"),
        ("/pictures/0/width", json!(4), "does not fit"),
        ("/pictures/0/height", json!(u32::MAX), "past the limit"),
        ("/pictures/0/objects/1/id", json!(1), "object id 1"),
        ("/pictures/0/objects/1/class", json!(9), "no class 9"),
        ("/pictures/0/objects/1/mask", json!(""), "no pixels"),
    ];
    for (pointer, value, cause) in faults {
        let mut damaged = manifest(&work);
        *damaged.pointer_mut(pointer).unwrap() = value;
        let error = SavedWork::restore(damaged.to_string().as_bytes()).err().unwrap();
        assert!(error.code() == ErrorCode::BadFile && error.to_string().contains(cause), "{error}");
    }
}
