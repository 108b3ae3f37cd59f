//! What every segmentation promises, whatever the picture and options.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use cmmh::options::{OptionKind, OptionSpec};
use cmmh::raster::Plane;
use cmmh::stages::{Cost, Stage};
use cmmh::{ErrorCode, LabelMap, Options, Picture, Preset, Progress, Session, segment};
use fastrand::Rng;
use serde_json::Value;

fn drawn(width: usize, height: usize, mut pixel: impl FnMut(usize, usize) -> [u8; 4]) -> Picture {
    let rgba = (0..width * height).flat_map(|i| pixel(i % width, i / width));
    Picture::from_rgba(width, height, rgba.collect()).unwrap()
}

/// Noisy patches of colour, some of them transparent.
fn patches(rng: &mut Rng, width: usize, height: usize) -> Picture {
    let mut patch = || {
        let alpha = if rng.u8(..) < 30 { 0 } else { 255 };
        (
            rng.usize(..width),
            rng.usize(..height),
            [rng.u8(..200), rng.u8(..200), rng.u8(..200), alpha],
        )
    };
    let (patches, noise): ([_; 7], _) = (std::array::from_fn(|_| patch()), rng.u8(1..50));
    drawn(width, height, |x, y| {
        let nearest = patches
            .iter()
            .min_by_key(|patch| patch.0.abs_diff(x).pow(2) + patch.1.abs_diff(y).pow(2));
        let [r, g, b, alpha] = nearest.unwrap().2;
        [r + rng.u8(..noise), g + rng.u8(..noise), b, alpha]
    })
}

/// Sets one option at random, often to an end of its range.
fn change_one(rng: &mut Rng, options: &mut Options) {
    let spec = rng.choice(Vec::from_iter(Options::specs())).unwrap();
    change(rng, options, spec);
}

fn change(rng: &mut Rng, options: &mut Options, spec: &OptionSpec) {
    let value: Value = match spec.kind {
        OptionKind::Flag => rng.bool().into(),
        OptionKind::Choice { values } => (*rng.choice(values).unwrap()).into(),
        OptionKind::Number { min, max, integer, log } => {
            let place = (1.4 * rng.f64() - 0.2).clamp(0.0, 1.0);
            let value = if log { min * (max / min).powf(place) } else { min + (max - min) * place };
            (if integer { value.round() } else { value }).clamp(min, max).into()
        }
    };
    options.set(spec.name, value).unwrap();
}

fn opened(picture: &Picture) -> Session {
    let mut session = Session::new(picture.clone());
    session.supply_contours(picture.map(|pixel| f32::from(pixel[0]) / 255.0)).unwrap();
    session
}

fn assert_guarantees(labels: &LabelMap, picture: &Picture, context: &str) {
    assert_eq!(labels.size(), picture.size(), "{context}");
    let (width, mut seen, mut regions) = (labels.width(), vec![false; labels.len()], 0);
    for start in 0..labels.len() {
        assert_eq!(labels[start] == 0, picture[start][3] == 0, "{context}");
        if seen[start] || labels[start] == 0 {
            continue;
        }
        regions += 1;
        assert_eq!(labels[start], regions, "each new region has the next label: {context}");
        let mut stack = vec![start];
        while let Some(at) = stack.pop() {
            if labels.get(at) == Some(&regions) && !std::mem::replace(&mut seen[at], true) {
                stack.extend([at + width, at.wrapping_sub(width)]);
                stack.extend(
                    (at % width > 0)
                        .then(|| at - 1)
                        .into_iter()
                        .chain((at % width + 1 < width).then_some(at + 1)),
                );
            }
        }
    }
    assert_eq!(labels.count(), regions, "{context}");
}

#[test]
fn any_picture_under_any_options_gets_numbered_connected_regions_and_finite_costs() {
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let [width, height] =
            [0; 2].map(|_| if rng.u8(..) < 60 { rng.usize(1..4) } else { rng.usize(1..90) });
        let picture = patches(&mut rng, width, height);
        let mut options = Options::new(*rng.choice(Preset::ALL).unwrap());
        (0..rng.usize(..25)).for_each(|_| change_one(&mut rng, &mut options));

        let mut session = opened(&picture);
        let mut run = session.run(&options, Progress::default());
        assert_guarantees(&run.labels().unwrap(), &picture, &format!("seed {seed}"));
        assert_guarantees(&run.hypothesis(0).unwrap(), &picture, &format!("seed {seed}"));
        for &cost in Cost::ALL {
            assert!(
                run.cost(cost).unwrap().penalty.values().iter().all(|v| (0.0..=1.0).contains(v)),
                "seed {seed}"
            );
        }
        assert!(
            run.fusion().unwrap().beliefs.values().iter().all(|v| v.is_finite()),
            "seed {seed}"
        );
    }
}

#[test]
fn a_session_gives_what_a_fresh_run_gives_after_any_change() {
    for (seed, &preset) in Preset::ALL.iter().enumerate() {
        let mut rng = Rng::with_seed(seed as u64);
        let picture = patches(&mut rng, 70, 50);
        let (mut session, mut options) = (opened(&picture), Options::new(preset));
        for _ in 0..80 {
            change_one(&mut rng, &mut options);
            let outcome = |session: &mut Session| {
                let mut run = session.run(&options, Progress::default());
                let labels = (run.labels().unwrap(), run.hypothesis(0).unwrap());
                (labels, run.fusion().unwrap().beliefs.clone())
            };
            assert!(outcome(&mut session) == outcome(&mut opened(&picture)), "{options:?}");
        }
    }
}

#[test]
fn an_option_that_is_declared_unused_changes_no_output() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let picture = patches(&mut rng, 60, 40);
        let mut options = Options::new(*rng.choice(Preset::ALL).unwrap());
        options.set("minSize", 8).unwrap();
        (0..rng.usize(..12)).for_each(|_| change_one(&mut rng, &mut options));
        if rng.u8(..4) == 0 {
            options.set("hypotheses", 1).unwrap();
        }
        let outcome = |options: &Options| {
            let mut session = opened(&picture);
            let mut run = session.run(options, Progress::default());
            (run.labels().unwrap(), run.hypothesis(0).unwrap())
        };
        let expected = outcome(&options);
        for spec in Options::specs().filter(|spec| !options.uses(spec.name)) {
            let mut changed = options.clone();
            change(&mut rng, &mut changed, spec);
            assert!(outcome(&changed) == expected, "`{}` in {options:?}", spec.name);
        }
    }
}

#[test]
fn a_sticker_on_a_clear_canvas_is_segmented_as_it_is_alone() {
    let mut rng = Rng::with_seed(5);
    let sticker = patches(&mut rng, 90, 70);
    let inside = |x: usize, y: usize| (x.wrapping_sub(700), y.wrapping_sub(300));
    let opaque = |[r, g, b, _]: [u8; 4]| [r, g, b, 255];
    let canvas = drawn(1200, 900, |x, y| match inside(x, y) {
        (x @ ..90, y @ ..70) => opaque(sticker.row(y)[x]),
        _ => [0; 4],
    });
    let alone =
        segment(drawn(90, 70, |x, y| opaque(sticker.row(y)[x])), &Options::default()).unwrap();
    let placed = segment(canvas.clone(), &Options::default()).unwrap();
    assert_guarantees(&placed, &canvas, "the canvas");
    assert!(alone.count() > 1 && (0..70).all(|y| placed.row(300 + y)[700..790] == *alone.row(y)));
}

#[test]
fn hypotheses_that_would_not_fit_in_memory_are_refused() {
    let mut rng = Rng::with_seed(6);
    let noise = drawn(500, 400, |_, _| [rng.u8(..), rng.u8(..), rng.u8(..), 255]);
    let text = r#"{ "preset": "paper", "contours": "none", "smoothing": 0, "hypotheses": 64,
        "minSize": 1, "k": 10, "workingPixels": 600000 }"#;
    let error = segment(noise, &serde_json::from_str(text).unwrap()).unwrap_err();
    assert!(
        error.code() == ErrorCode::TooLarge && error.to_string().contains("`minSize`"),
        "{error}"
    );
}

#[test]
fn a_change_computes_only_the_stages_that_it_affects() {
    let mut session = Session::new(patches(&mut Rng::with_seed(1), 60, 40));
    let mut options = Options::default();
    let mut stages_after = |name: &str, value: f64| {
        options.set(name, value).unwrap();
        let stages = Mutex::new(vec![]);
        let listener = |stage| stages.lock().unwrap().push(stage);
        session.run(&options, Progress::default().reported_to(&listener)).labels().unwrap();
        stages.into_inner().unwrap()
    };
    assert!(stages_after("detail", 0.5).is_sorted_by(|a, b| a < b));
    assert_eq!(stages_after("detail", 0.5), []);
    assert_eq!(stages_after("lambda", 0.2), [Stage::Fusion, Stage::Merging, Stage::Labels]);
    assert_eq!(stages_after("detail", 0.7)[0], Stage::Weighting);
    assert!(!stages_after("sigma", 1.0).contains(&Stage::Contours));
}

#[test]
fn cancelling_at_any_stage_stops_the_run_and_the_next_is_whole() {
    let (picture, options) = (patches(&mut Rng::with_seed(2), 60, 40), Options::default());
    let expected = segment(picture.clone(), &options).unwrap();
    for at in [Stage::Resize, Stage::Contours, Stage::Hypotheses, Stage::Fusion, Stage::Labels] {
        let (mut session, flag) = (Session::new(picture.clone()), AtomicBool::new(false));
        let listener = |stage| flag.store(stage >= at, Ordering::Relaxed);
        let stopped = session
            .run(&options, Progress::default().cancelled_by(&flag).reported_to(&listener))
            .labels();
        assert_eq!(stopped.unwrap_err().code(), ErrorCode::Cancelled);
        assert_eq!(*session.run(&options, Progress::default()).labels().unwrap(), expected);
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let picture = patches(&mut Rng::with_seed(3), 150, 110);
    let mut mean_shift = Options::new(Preset::Paper);
    mean_shift.set("kernel", "mean-shift").unwrap();
    for options in Preset::ALL.iter().map(|&preset| Options::new(preset)).chain([mean_shift]) {
        let [one, two, five] = [1, 2, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| segment(picture.clone(), &options).unwrap())
        });
        assert!(one == two && one == five, "{}", options.preset());
    }
}

#[test]
fn flat_bands_are_split_exactly_and_a_flat_picture_not_at_all() {
    let colours = [[200, 40, 40, 255], [40, 160, 60, 255], [40, 60, 200, 255]];
    for preset in [Preset::Default, Preset::Paper, Preset::Untrained] {
        let labels =
            segment(drawn(360, 240, |x, _| colours[x / 120]), &Options::new(preset)).unwrap();
        assert!(
            labels.iter().enumerate().all(|(i, &label)| label as usize == i % 360 / 120 + 1),
            "{preset}"
        );
        for grey in [0, 128, 255] {
            let flat = drawn(200, 150, |_, _| [grey, grey, grey, 255]);
            assert_eq!(segment(flat, &Options::new(preset)).unwrap().count(), 1, "{preset}");
        }
    }
}

#[test]
fn colours_under_transparent_pixels_change_nothing_at_any_size() {
    for (width, height) in [(90, 60), (700, 500)] {
        let cut_out = |hidden: u8| {
            drawn(width, height, |x, y| {
                match (x.abs_diff(width / 2).pow(2) + y.abs_diff(height / 2).pow(2)).isqrt() {
                    far if far > height / 3 => [hidden.wrapping_mul(x as u8), hidden, 0, 0],
                    _ => [if x < width / 2 { 220 } else { 20 }, 90, 90, 255],
                }
            })
        };
        let [black, junk] =
            [0, 201].map(|hidden| segment(cut_out(hidden), &Options::default()).unwrap());
        assert!(black == junk);
        assert_eq!(black.count(), 2);
    }
}

#[test]
fn at_12_megapixels_borders_lie_within_a_pixel_and_a_half_of_sharp_shapes() {
    let shape = |x: usize, y: usize| {
        let disc = x.abs_diff(1200).pow(2) + y.abs_diff(1400).pow(2) < 700 * 700;
        let diamond = 2 * x.abs_diff(3000) + y.abs_diff(1500) < 1200;
        if disc { 1 } else { 2 * usize::from(diamond) }
    };
    let colours = [[235, 230, 220, 255], [190, 60, 50, 255], [50, 90, 170, 255]];
    let labels =
        segment(drawn(4000, 3000, |x, y| colours[shape(x, y)]), &Options::default()).unwrap();
    let expected = [labels.row(0)[0], labels.row(1400)[1200], labels.row(1500)[3000]];
    let wrong = labels
        .iter()
        .enumerate()
        .filter(|&(i, &label)| label != expected[shape(i % 4000, i / 4000)])
        .count();
    let perimeter = std::f64::consts::TAU * 700.0 + 4.0 * 600f64.hypot(1200.0);
    assert_eq!(labels.count(), 3);
    assert!(wrong as f64 / perimeter < 1.5, "{wrong} pixels are on the wrong side");
}

#[test]
fn more_detail_gives_more_segments() {
    let picture = Picture::decode(include_bytes!("../fixtures/network-input.png")).unwrap();
    let mut options = Options::default();
    let counts = [0.0, 0.5, 1.0].map(|detail| {
        options.set("detail", detail).unwrap();
        segment(picture.clone(), &options).unwrap().count()
    });
    assert!(counts.is_sorted_by(|a, b| a < b), "{counts:?}");
}

#[test]
fn a_supplied_contour_map_decides_the_borders_and_a_bad_one_is_refused() {
    let mut session = Session::new(drawn(80, 40, |_, _| [90, 90, 90, 255]));
    let mut options = Options::new(Preset::Untrained);
    options.set("contours", "supplied").unwrap();
    assert_eq!(
        session.run(&options, Progress::default()).labels().unwrap_err().code(),
        ErrorCode::BadOption
    );

    let line = |height: usize, peak: f32| {
        Plane::new(
            80,
            height,
            (0..80 * height).map(|i| if i % 80 == 30 { peak } else { 0.0 }).collect(),
        )
        .unwrap()
    };
    for bad in [line(41, 1.0), line(40, 255.0), line(40, f32::NAN)] {
        assert_eq!(session.supply_contours(bad).unwrap_err().code(), ErrorCode::BadInput);
    }
    session.supply_contours(line(40, 1.0)).unwrap();
    for preset in [Preset::Default, Preset::Untrained] {
        let mut options = Options::new(preset);
        options.set("contours", "supplied").unwrap();
        let labels = session.run(&options, Progress::default()).labels().unwrap();
        assert_eq!((labels.count(), labels.row(20)[29], labels.row(20)[31]), (2, 1, 2), "{preset}");
    }
}
