use super::*;
use crate::error::ErrorCode;

fn grid<const WIDTH: usize>(rows: &[[u32; WIDTH]]) -> LabelMap {
    LabelMap::new(WIDTH, rows.len(), rows.concat()).unwrap()
}

/// Upright bands in a 60×4 picture, with a new one starting at each of `cuts`.
fn bands(cuts: &[usize]) -> LabelMap {
    Plane::from_fn(60, 4, |x, _| cuts.iter().filter(|&&cut| x >= cut).count() as u32).into()
}

fn scores(ours: &LabelMap, human: LabelMap) -> Scores {
    Truth::new(&[human]).unwrap().scores(ours).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 2e-5, "{found} is not {expected}");
}

#[test]
fn the_same_regions_under_other_numbers_score_perfectly() {
    let found = scores(&grid(&[[1, 1, 2], [3, 3, 2]]), grid(&[[9, 9, 0], [u32::MAX, u32::MAX, 0]]));
    assert_eq!(found, Scores { pri: 1.0, cov: 1.0, f1: 1.0, ..Scores::default() });
}

#[test]
fn a_single_pixel_scores_perfectly() {
    let found = scores(&grid(&[[1]]), grid(&[[2]]));
    assert_eq!(found, Scores { pri: 1.0, cov: 1.0, f1: 1.0, ..Scores::default() });
}

#[test]
fn crossed_halves_share_no_information() {
    let found = scores(&grid(&[[1, 1], [2, 2]]), grid(&[[1, 2], [1, 2]]));
    assert_near(found.pri, 2.0 / 6.0);
    assert_near(found.voi, 2.0);
    assert_near(found.cov, 1.0 / 3.0);
}

#[test]
fn covering_is_of_the_human_segments_by_ours() {
    let (whole, split) = (grid(&[[1, 1, 1, 1]]), grid(&[[1, 1, 1, 2]]));
    assert_near(scores(&split, whole.clone()).cov, 0.75);
    assert_near(scores(&whole, split).cov, 0.75 * 0.75 + 0.25 * 0.25);
}

#[test]
fn region_scores_equal_their_definitions_averaged_over_the_humans() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..40 {
        let (width, height) = (random.usize(2..30), random.usize(1..5));
        let mut label = 0;
        let mut random_map = || {
            LabelMap::from(Plane::from_fn(width, height, |_, _| {
                label = if random.f32() < 0.15 { random.u32(0..5) } else { label };
                label
            }))
        };
        let (ours, humans) = (random_map(), [random_map(), random_map(), random_map()]);
        let n = ours.len();
        let count = |test: &dyn Fn(usize) -> bool| (0..n).filter(|&i| test(i)).count() as f64;

        let (mut pri, mut voi, mut cov) = (0.0, 0.0, 0.0);
        for (human, i) in humans.iter().flat_map(|human| (0..n).map(move |i| (human, i))) {
            let agree = |j: usize| i != j && (ours[i] == ours[j]) == (human[i] == human[j]);
            pri += count(&agree) / (n - 1) as f64;
            let both = count(&|j| ours[j] == ours[i] && human[j] == human[i]);
            voi -= (both / count(&|j| ours[j] == ours[i])).log2();
            voi -= (both / count(&|j| human[j] == human[i])).log2();
            let iou = |label| {
                count(&|j| ours[j] == label && human[j] == human[i])
                    / count(&|j| ours[j] == label || human[j] == human[i])
            };
            cov += (0..5).map(iou).fold(0.0, f64::max);
        }

        let found = Truth::new(&humans).unwrap().region_scores(&ours).unwrap();
        assert_near(found.pri, pri / (3 * n) as f64);
        assert_near(found.voi, voi / (3 * n) as f64);
        assert_near(found.cov, cov / (3 * n) as f64);
    }
}

#[test]
fn a_border_moved_by_five_is_displaced_by_four_and_five_on_its_two_sides() {
    assert_near(scores(&bands(&[25]), bands(&[20])).bde, 4.5);
}

#[test]
fn the_boundary_of_one_segment_is_the_frame() {
    let one = grid(&[[1; 4]; 3]);
    // Of the frame's ten pixels six are one away, and of the border's six two are.
    assert_near(scores(&one, grid(&[[1, 1, 2, 2]; 3])).bde, (6.0 / 10.0 + 2.0 / 6.0) / 2.0);
}

#[test]
fn the_papers_protocol_shrinks_only_portrait_pictures() {
    let cut_at = |cut| LabelMap::from(Plane::from_fn(20, 40, |_, y| u32::from(y >= cut)));
    let portrait = Truth::new(&[cut_at(10)]).unwrap();
    assert_near(portrait.score(Metric::Bde, &cut_at(20)).unwrap(), 9.5);
    assert_near(portrait.score(Metric::BdePaper, &cut_at(20)).unwrap(), 4.5);
    let landscape = Truth::new(&[bands(&[10])]).unwrap();
    assert_near(landscape.score(Metric::BdePaper, &bands(&[20])).unwrap(), 9.5);
}

#[test]
fn a_shifted_edge_costs_the_logistic_of_its_distance() {
    let logistic = |d: f64| 1.0 / (1.0 + (4.0 - 2.0 * d).exp());
    let penalty = |d| (logistic(d) - logistic(0.0)) / (1.0 - logistic(0.0));
    let found = scores(&bands(&[23]), bands(&[20]));
    assert_near(found.over, (penalty(2.0) + penalty(3.0)) / 2.0);
    assert_near(found.under, found.over);
}

#[test]
fn an_extra_edge_is_over_segmentation_and_a_missing_one_under_segmentation() {
    let extra = scores(&bands(&[20, 40]), bands(&[20]));
    assert_eq!((extra.zickler, extra.over, extra.under), (0.5, 0.5, 0.0));
    let missing = scores(&bands(&[20]), bands(&[20, 40]));
    assert_eq!((missing.zickler, missing.over, missing.under), (0.5, 0.0, 0.5));
}

#[test]
fn no_boundary_has_no_over_error_and_full_under_error() {
    let found = scores(&bands(&[]), bands(&[20]));
    assert_eq!((found.over, found.under), (0.0, 1.0));
    let found = scores(&bands(&[20]), bands(&[]));
    assert_eq!((found.over, found.under), (1.0, 0.0));
}

#[test]
fn zicklers_error_is_that_of_the_closest_human() {
    let truth = Truth::new(&[bands(&[10]), bands(&[40]), bands(&[50])]).unwrap();
    let found = truth.zickler(&bands(&[40])).unwrap();
    assert_eq!((found.error, found.human), (0.0, 1));
}

#[test]
fn the_maps_mark_the_extra_and_the_missing_edge() {
    let maps = Truth::new(&[bands(&[10, 30])]).unwrap().zickler_maps(&bands(&[10, 50])).unwrap();
    let marked = |map: &Plane<u8>| (0..60).filter(|&x| map[x] == 255).collect::<Vec<_>>();
    assert_eq!(marked(&maps.human_edges), [9, 10, 29, 30]);
    assert_eq!(marked(&maps.edges), [9, 10, 49, 50]);
    assert_eq!(marked(&maps.over), [49, 50]);
    assert_eq!(marked(&maps.under), [29, 30]);
    assert_eq!((maps.human_distance[30], maps.distance[30]), (0, 255));
}

#[test]
fn each_metric_alone_equals_its_part_of_all() {
    let (truth, ours) = (Truth::new(&[bands(&[7, 31]), bands(&[12])]).unwrap(), bands(&[9, 44]));
    let all = truth.scores(&ours).unwrap();
    let metrics = [Metric::Pri, Metric::Voi, Metric::Cov, Metric::Bde, Metric::Zickler];
    let alone = metrics.map(|metric| truth.score(metric, &ours).unwrap());
    assert_eq!(alone, [all.pri, all.voi, all.cov, all.bde, all.zickler]);
}

#[test]
fn labels_of_another_size_or_none_are_refused() {
    let error = Truth::new(&[bands(&[])]).unwrap().scores(&grid(&[[1, 2]])).unwrap_err();
    assert_eq!(error.to_string(), "the labels are 2×1, not 60×4");
    assert_eq!(Truth::new(&[bands(&[]), grid(&[[1]])]).unwrap_err().code(), ErrorCode::BadInput);
    assert_eq!(Truth::new(&[]).unwrap_err().code(), ErrorCode::BadInput);
}

#[test]
fn a_border_may_lie_anywhere_in_a_void_band_but_must_be_there() {
    let columns =
        |label: &dyn Fn(usize) -> u32| LabelMap::from(Plane::from_fn(40, 10, |x, _| label(x)));
    let human = columns(&|x| if (15..25).contains(&x) { 255 } else { u32::from(x > 20) });
    let truth = Truth::ignoring(std::slice::from_ref(&human), Some(255)).unwrap();
    let perfect = Scores { pri: 1.0, cov: 1.0, f1: 1.0, ..Scores::default() };
    for cut in [15, 19, 25] {
        assert_eq!(truth.scores(&columns(&|x| u32::from(x >= cut))).unwrap(), perfect);
    }
    assert_eq!(truth.scores(&human).unwrap(), perfect);
    let blind = truth.scores(&columns(&|_| 1)).unwrap();
    assert_eq!((blind.cov, blind.voi, blind.under), (0.5, 1.0, 1.0));
    assert!(Truth::ignoring(&[columns(&|_| 255)], Some(255)).is_err());
}

#[test]
fn object_f1_counts_matches_above_half_and_leaves_out_the_backgrounds() {
    let row = |labels: &[u32]| LabelMap::new(labels.len(), 1, labels.to_vec()).unwrap();
    let truth = Truth::new(&[row(&[0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3])]).unwrap();
    let f1 = |labels: &[u32]| truth.object_f1(&row(labels)).unwrap();
    assert_eq!(f1(&[7, 7, 7, 7, 7, 7, 4, 4, 4, 5, 5, 6]), 1.0);
    assert_eq!(f1(&[7, 7, 7, 7, 7, 7, 7, 4, 4, 5, 7, 7]), 2.0 / 5.0);
    assert_eq!(f1(&[7; 12]), 0.0);
    assert_eq!(Truth::new(&[row(&[1, 1])]).unwrap().object_f1(&row(&[2, 2])).unwrap(), 1.0);
}
