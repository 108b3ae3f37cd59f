use super::*;
use crate::editing::testing::{drawn, random_mask};

const DARK: [f32; 3] = [60.0, 35.0, 20.0];
const SKY: [f32; 3] = [225.0, 235.0, 250.0];

/// A dark object before the sky. `alpha` takes a place in shares of the picture's side.
fn scene(side: usize, alpha: impl Fn(f32, f32) -> f32) -> (Picture, Plane<f32>) {
    let share = |at: usize| (at as f32 + 0.5) / side as f32;
    let alphas = Plane::from_fn(side, side, |x, y| alpha(share(x), share(y)).clamp(0.0, 1.0));
    let pixels = alphas.map(|&alpha| {
        let [red, green, blue] = pyramid::mix(SKY, DARK, alpha).map(|level| level.round() as u8);
        [red, green, blue, 255]
    });
    (Picture::new(pixels, Metadata::default()), alphas)
}

fn disc(side: usize, radius: f32) -> Mask {
    Mask::from_plane(&scene(side, |x, y| inside(x, y, radius, 1e6)).1.map(|&alpha| alpha > 0.5))
}

fn inside(x: f32, y: f32, radius: f32, steepness: f32) -> f32 {
    (0.5 + (radius - (x - 0.5).hypot(y - 0.5)) * steepness).clamp(0.0, 1.0)
}

fn cut(picture: &Picture, selection: &Mask, doubt: Option<&Mask>, edge: Edge) -> Picture {
    let cutout = Cutout::new(picture, selection, doubt, edge).unwrap();
    let pixels = cutout.pixels(picture, Rect::whole(picture.size())).unwrap();
    let shown = pixels.visible_part().unwrap_or_default();
    assert_eq!(cutout.bounds().union(shown), cutout.bounds());
    pixels
}

/// The sum of the errors in alpha, in pixels.
fn error(cutout: &Picture, alphas: &Plane<f32>) -> f32 {
    cutout.iter().zip(alphas.iter()).map(|(p, a)| (f32::from(p[3]) / 255.0 - a).abs()).sum()
}

#[test]
fn a_loose_selection_comes_to_the_objects_edge_at_any_size() {
    for side in [200, 1800] {
        let (picture, alphas) = scene(side, |x, y| inside(x, y, 0.4, side as f32));
        let cutout = cut(&picture, &disc(side, 0.404), None, Edge::Matte);
        let border = 2.5 * side as f32;
        assert!(error(&cutout, &alphas) < 0.25 * border, "{}", error(&cutout, &alphas) / border);
    }
}

#[test]
fn strands_outside_the_selection_are_kept_and_have_no_sky_in_them() {
    let (picture, alphas) = scene(240, |x, y| {
        let strand = (40.0 * (y - 0.5).atan2(x - 0.5)).sin().max(0.0).powi(2);
        inside(x, y, 0.25, 240.0).max(0.6 * strand * inside(x, y, 0.31, 30.0))
    });
    let [soft, hard] = [Edge::Matte, Edge::Hard].map(|e| cut(&picture, &disc(240, 0.25), None, e));
    assert!(error(&soft, &alphas) < 0.4 * error(&hard, &alphas));
    let blues = Vec::from_iter(soft.iter().filter(|p| (40..200).contains(&p[3])).map(|p| p[2]));
    let mean = blues.iter().map(|&blue| f32::from(blue)).sum::<f32>() / blues.len() as f32;
    assert!(blues.len() > 500 && mean < DARK[2] + 25.0, "{mean}");
}

#[test]
fn gaps_far_inside_the_selection_open_only_where_they_are_marked_as_doubtful() {
    let (picture, alphas) = scene(400, |x, y| {
        let slit = ((x * 160.0).sin() - 0.3) * 3.0;
        inside(x, y, 0.45, 400.0) - inside(x, y, 0.12, 400.0) * slit.clamp(0.0, 1.0)
    });
    let (selection, doubt) = (disc(400, 0.45), disc(400, 0.16));
    let [plain, refined] = [None, Some(&doubt)].map(|d| cut(&picture, &selection, d, Edge::Matte));
    assert!(plain.row(200)[150..250].iter().all(|pixel| pixel[3] == 255));
    assert!(error(&refined, &alphas) < 0.4 * error(&plain, &alphas));
}

fn photograph((width, height): (usize, usize)) -> Picture {
    let pixels = Plane::from_fn(width, height, |x, y| [x as u8, y as u8, 77, 255]);
    Picture::new(pixels, Metadata::default())
}

#[test]
fn a_hard_edge_is_smooth_but_not_along_the_frame() {
    let cutout = cut(&photograph((6, 2)), &drawn(&["###...", "###..."]), None, Edge::Hard);
    assert_eq!(*cutout.map(|pixel| pixel[3]), [255, 255, 223, 32, 0, 0].repeat(2));
}

#[test]
fn whatever_the_shape_opaque_pixels_are_the_pictures_own_and_clear_ones_are_erased() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        let widest = if random.bool() { 30 } else { 4000 };
        let size = (random.usize(1..widest), random.usize(1..9));
        let (mask, picture) = (random_mask(&mut random, size), photograph(size));
        if mask.is_empty() {
            continue;
        }
        let [soft, hard] = [Edge::Matte, Edge::Hard].map(|edge| cut(&picture, &mask, None, edge));
        assert_eq!(Mask::from_plane(&hard.map(|pixel| pixel[3] >= 128)), mask);
        for ((soft, hard), own) in soft.iter().zip(hard.iter()).zip(picture.iter()) {
            assert_eq!(hard[..3], if hard[3] == 0 { [0; 4] } else { *own }[..3]);
            assert!((1..255).contains(&soft[3]) || soft == own || *soft == [0; 4]);
        }
    }
}

#[test]
fn a_picture_that_was_cut_out_before_keeps_its_own_soft_edge() {
    let (_, alphas) = scene(120, |x, y| inside(x, y, 0.3, 30.0));
    let pixels = alphas.map(|&alpha| [200, 30, 30, (alpha * 255.0) as u8]);
    let cutout =
        cut(&Picture::new(pixels, Metadata::default()), &disc(120, 0.5), None, Edge::Matte);
    assert!(error(&cutout, &alphas) < 40.0, "{}", error(&cutout, &alphas));
}
