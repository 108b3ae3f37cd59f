//! Taking objects by clicks, boxes and loops.

use std::sync::Arc;

use cmmh::editing::{Choices, ChoicesCache, Focus, Mask, Mode, Point, Rect, Tool, Workspace};
use cmmh::raster::Plane;
use cmmh::{ErrorCode, Options, Picture, Progress, Session};

const PICTURE: u32 = 1;
const COFFEE: &[u8] = include_bytes!("../../www/app/public/samples/coffee.png");
const ASTRONAUT: &[u8] = include_bytes!("../../www/app/public/samples/astronaut.png");

/// Runs `test` on an empty workspace that holds the picture.
fn with(picture: Picture, test: impl FnOnce(&mut Workspace, &Choices)) {
    let (mut session, mut cache) = (Session::new(picture), ChoicesCache::default());
    let choices = cache.of(&mut session.run(&Options::default(), Progress::default())).unwrap();
    let mut work = Workspace::default();
    work.add_picture("", choices.size()).unwrap();
    test(&mut work, choices)
}

fn selected(work: &Workspace) -> Arc<Mask> {
    work.annotations(PICTURE).unwrap().selection().clone()
}

fn click(work: &mut Workspace, choices: &Choices, at: Point, mode: Mode) -> Arc<Mask> {
    work.select(PICTURE, choices, Tool::Object, &[at], mode).unwrap();
    selected(work)
}

fn plane<T>((width, height): (usize, usize), value: impl Fn(f64, f64) -> T) -> Plane<T> {
    let values = (0..width * height).map(|i| value((i % width) as f64, (i / width) as f64));
    Plane::new(width, height, values.collect()).unwrap()
}

fn picture(size: (usize, usize), colour: impl Fn(f64, f64) -> [u8; 4]) -> Picture {
    Picture::from_rgba(size.0, size.1, plane(size, colour).into_vec().into_flattened()).unwrap()
}

fn disc([u, v]: Point, radius: f64) -> impl Fn(f64, f64) -> bool + Copy {
    move |x, y| (x - u).hypot(y - v) < radius
}

fn on_ground(size: (usize, usize), inside: impl Fn(f64, f64) -> bool) -> Picture {
    picture(size, |x, y| if inside(x, y) { [220, 60, 40, 255] } else { [40, 110, 160, 255] })
}

fn iou(mask: &Mask, inside: impl Fn(f64, f64) -> bool) -> f64 {
    let (found, wanted) = (mask.to_plane(), plane(mask.size(), inside));
    let count = |rule: fn(bool, bool) -> bool| {
        found.iter().zip(wanted.iter()).filter(|&(&a, &b)| rule(a, b)).count() as f64
    };
    count(|a, b| a & b) / count(|a, b| a | b)
}

#[test]
fn a_click_a_box_and_a_loop_each_take_one_of_two_twins() {
    let (left, right) = (disc([80.0, 90.0], 45.0), disc([200.0, 90.0], 45.0));
    with(on_ground((300, 180), |x, y| left(x, y) || right(x, y)), |work, choices| {
        let ring = [[80.0, 20.0], [148.0, 70.0], [130.0, 150.0], [30.0, 150.0], [12.0, 70.0]];
        for (tool, points) in [
            (Tool::Object, &[[70.0, 80.0]][..]),
            (Tool::Box, &[[130.0, 140.0], [30.0, 40.0]]),
            (Tool::Loop, &ring),
        ] {
            work.select(PICTURE, choices, tool, points, Mode::Replace).unwrap();
            assert!(iou(&selected(work), left) > 0.96, "{tool:?}");
        }
        let both = click(work, choices, [200.0, 90.0], Mode::Add);
        assert!(iou(&both, |x, y| left(x, y) || right(x, y)) > 0.95);
        work.select(PICTURE, choices, Tool::Box, &[[30.0, 40.0], [130.0, 140.0]], Mode::Subtract)
            .unwrap();
        assert!(iou(&selected(work), right) > 0.9);
    });
}

#[test]
fn a_small_and_a_large_object_in_a_large_picture_get_borders_of_its_own_pixels() {
    let (small, large) = (disc([2300.0, 300.0], 25.0), disc([900.0, 900.0], 700.0));
    with(on_ground((2600, 1800), |x, y| small(x, y) || large(x, y)), |work, choices| {
        assert!(iou(&click(work, choices, [2305.0, 295.0], Mode::Replace), small) > 0.93);
        assert!(iou(&click(work, choices, [900.0, 900.0], Mode::Replace), large) > 0.997);
    });
}

#[test]
fn every_click_is_honoured_and_a_preview_is_what_the_click_takes() {
    with(Picture::decode(COFFEE).unwrap(), |work, choices| {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..25 {
            let at = [600.0 * random.f64(), 400.0 * random.f64()];
            let mode = if random.bool() { Mode::Add } else { Mode::Subtract };
            let exact = (Focus::default(), false);
            let preview = work.preview(PICTURE, choices, (Tool::Object, &[at]), mode, exact);
            let mask = click(work, choices, at, mode);
            assert_eq!(preview.unwrap(), mask);
            let clicks = work.annotations(PICTURE).unwrap().clicks();
            assert!(clicks.iter().all(|click| mask.holds(click.x, click.y) == click.is_positive));
        }
        assert_eq!(work.annotations(PICTURE).unwrap().clicks().len(), 25);
    });
}

#[test]
fn a_correction_of_a_painted_mask_stays_local() {
    let ball = disc([150.0, 100.0], 60.0);
    with(on_ground((400, 200), ball), |work, choices| {
        // The ball without its top, and a patch of ground that the user wants too.
        let patch = |x: f64, y: f64| x > 330.0 && y > 150.0;
        let rough = plane((400, 200), |x, y| (ball(x, y) && y > 70.0) || patch(x, y));
        work.paint(PICTURE, Mask::from_plane(&rough), Mode::Replace).unwrap();
        let mask = click(work, choices, [150.0, 55.0], Mode::Add);
        assert!(iou(&mask, |x, y| ball(x, y) || patch(x, y)) > 0.97);
        assert!((0..200).all(|y| mask.to_plane().row(y)[250..] == rough.row(y)[250..]));
    });
}

#[test]
fn removing_a_click_gives_what_the_others_would_and_undo_brings_it_back() {
    with(Picture::decode(COFFEE).unwrap(), |work, choices| {
        let [cup, table, saucer] = [[290.0, 150.0], [560.0, 40.0], [140.0, 260.0]];
        click(work, choices, cup, Mode::Replace);
        let two = click(work, choices, saucer, Mode::Add);
        click(work, choices, cup, Mode::Replace);
        click(work, choices, table, Mode::Add);
        let three = click(work, choices, saucer, Mode::Add);
        work.remove_click(PICTURE, choices, 1).unwrap();
        assert!(selected(work) == two && two != three);
        assert_eq!(work.remove_click(PICTURE, choices, 2).unwrap_err().code(), ErrorCode::BadInput);
        work.undo();
        assert_eq!((selected(work), work.annotations(PICTURE).unwrap().clicks().len()), (three, 3));
    });
}

#[test]
fn growing_and_shrinking_step_through_nested_objects_and_back() {
    with(Picture::decode(ASTRONAUT).unwrap(), |work, choices| {
        let first = click(work, choices, [225.0, 110.0], Mode::Replace);
        work.grow(PICTURE).unwrap();
        let larger = selected(work);
        work.shrink(PICTURE).unwrap();
        assert_eq!(selected(work), first);
        work.shrink(PICTURE).unwrap();
        let masks = [selected(work), first, larger].map(|mask| mask.to_plane());
        for [inner, outer] in masks.array_windows() {
            assert!(inner != outer && inner.iter().zip(outer.iter()).all(|(a, b)| a <= b));
            assert!(inner.row(110)[225]);
        }
    });
}

#[test]
fn protected_objects_and_transparent_pixels_are_never_taken() {
    let ball = disc([100.0, 100.0], 70.0);
    let colour =
        |x, y| [if ball(x, y) { 230 } else { 30 }, 60, 60, if y < 150.0 { 255 } else { 0 }];
    with(picture((200, 200), colour), |work, choices| {
        let cap = [[0.0, 0.0], [200.0, 0.0], [200.0, 60.0], [0.0, 60.0]];
        work.polygon(PICTURE, &cap, Mode::Replace).unwrap();
        work.keep(PICTURE, None).unwrap();
        let focus = Focus { protect: true, ..Focus::default() };
        let gesture = (Tool::Object, &[[100.0, 100.0]][..]);
        work.select_with(PICTURE, choices, gesture, Mode::Replace, focus).unwrap();
        assert!(iou(&selected(work), |x, y| ball(x, y) && (60.0..150.0).contains(&y)) > 0.9);
        work.grow(PICTURE).unwrap();
        let Rect { y, height, .. } = selected(work).bounds();
        assert!(y >= 60 && y + height <= 150);
    });
}

#[test]
fn prompts_on_pictures_of_odd_shapes_are_honoured_or_refused() {
    for size in [(1, 1), (1, 700), (3000, 2), (9, 5)] {
        with(on_ground(size, |x, y| x + y < 4.0), |work, choices| {
            let [right, bottom] = [size.0, size.1].map(|side| side as f64);
            assert!(click(work, choices, [right - 0.1, bottom - 0.1], Mode::Add).area() > 0);
            assert!(!click(work, choices, [0.0, 0.0], Mode::Subtract).holds(0, 0));
            work.grow(PICTURE).and(work.shrink(PICTURE)).unwrap();
            assert!(click(work, choices, [-3.0, 1e6], Mode::Replace).is_empty());
            let view = Some(Rect { x: u32::MAX, y: 0, width: u32::MAX, height: 9 });
            let corners = (Tool::Box, &[[-9.0, -9.0], [1e5, 1e5]][..]);
            work.select_with(PICTURE, choices, corners, Mode::Add, Focus { view, protect: true })
                .unwrap();
            for (tool, points, code) in [
                (Tool::Box, vec![[0.0; 2]], ErrorCode::BadInput),
                (Tool::Object, vec![[f64::NAN, 0.0]], ErrorCode::BadInput),
                (Tool::Object, vec![[0.0; 2]; 257], ErrorCode::TooLarge),
            ] {
                let refusal = work.select(PICTURE, choices, tool, &points, Mode::Add).unwrap_err();
                assert_eq!(refusal.code(), code);
            }
        });
    }
}
