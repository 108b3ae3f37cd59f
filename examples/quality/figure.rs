//! The paper's Figure 3: every hypothesis against the fused result, for both kernels.

use std::path::Path;

use plotters::prelude::*;

use crate::split::{Row, Split};
use crate::{Outcome, options};

const KERNELS: [(&str, &str); 2] =
    [("Felzenszwalb", "preset=paper"), ("Mean shift", "preset=paper kernel=mean-shift")];
type Measure = (&'static str, fn(&Row) -> f64);
const MEASURES: [Measure; 2] =
    [("BDE (lower is better)", |row| row.bde), ("PRI (higher is better)", |row| row.pri)];

/// Draws it as SVG, and prints how many hypotheses beat the fused result on each metric.
pub fn draw(split: &mut Split, out: &Path) -> Outcome<()> {
    let root = SVGBackend::new(out, (900, 620)).into_drawing_area();
    root.fill(&WHITE)?;
    println!("kernel | result | {}", Row::HEADER);
    for ((kernel, text), panels) in KERNELS.iter().zip(root.split_evenly((2, 2)).chunks(2)) {
        let options = options(text)?;
        let (fused, layers) =
            (split.score(&options, true)?, split.score_hypotheses(&options, true)?);
        let best = |of: fn(&Row) -> f64, sign: f64| {
            let better = layers.iter().filter(|row| sign * of(row) > sign * of(&fused)).count();
            format!(
                "{:.3} ({better} better)",
                sign * layers.iter().map(|row| sign * of(row)).fold(f64::MIN, f64::max)
            )
        };
        println!("{kernel} | fused | {fused}");
        let bests = [
            best(|r| r.pri, 1.0),
            best(|r| r.voi, -1.0),
            best(|r| r.cov, 1.0),
            best(|r| r.bde, -1.0),
        ];
        println!("{kernel} | best hypothesis on each | {}", bests.join(" | "));

        for (panel, (measure, of)) in panels.iter().zip(MEASURES) {
            let (low, high) = layers
                .iter()
                .map(of)
                .fold((of(&fused), of(&fused)), |(l, h), v| (l.min(v), h.max(v)));
            let (margin, last) = (0.08 * (high - low), layers.len());
            let mut chart = ChartBuilder::on(panel)
                .caption(format!("{kernel}: {measure}"), ("sans-serif", 20))
                .margin(14)
                .x_label_area_size(40)
                .y_label_area_size(52)
                .build_cartesian_2d(1..last, low - margin..high + margin)?;
            chart
                .configure_mesh()
                .light_line_style(TRANSPARENT)
                .y_labels(6)
                .label_style(("sans-serif", 15))
                .x_desc("hypothesis")
                .draw()?;
            let lines = [
                (
                    "each hypothesis",
                    RGBColor(214, 96, 40),
                    Vec::from_iter((1..).zip(layers.iter().map(of))),
                ),
                ("fused", RGBColor(40, 90, 200), vec![(1, of(&fused)), (last, of(&fused))]),
            ];
            for (label, colour, points) in lines {
                let style = colour.stroke_width(2);
                let series = chart.draw_series(LineSeries::new(points, style))?;
                series
                    .label(label)
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
            }
            let corner = if of(&fused) > (low + high) / 2.0 {
                SeriesLabelPosition::LowerMiddle
            } else {
                SeriesLabelPosition::UpperMiddle
            };
            chart
                .configure_series_labels()
                .position(corner)
                .label_font(("sans-serif", 15))
                .draw()?;
        }
    }
    Ok(root.present()?)
}
