//! Measurements of each segment or object, as CSV.

use std::fmt::Write;

use rayon::prelude::*;

use super::segments::sums;
use super::vector::Figure;
use crate::raster::{Picture, Rect};

const HEADER: &str = "id,class,area,centroid_x,centroid_y,box_x,box_y,box_width,box_height,\
                      mean_intensity,mean_red,mean_green,mean_blue\r\n";

/// A row for each figure. Means are in the units of the picture's file.
pub(super) fn csv(picture: &Picture, figures: &[Figure<'_>]) -> Vec<u8> {
    let rows: Vec<String> = figures.par_iter().map(|figure| row(picture, figure)).collect();
    // Without a byte order mark, Excel garbles every name that is not ASCII. With one, some other
    // readers garble the first column's name. So only a file that needs the mark has it.
    let mark = if rows.iter().all(|row| row.is_ascii()) { "" } else { "\u{feff}" };
    [mark, HEADER, &rows.concat()].concat().into_bytes()
}

fn row(picture: &Picture, &Figure { id, class, mask, .. }: &Figure<'_>) -> String {
    let (area, Rect { x, y, width, height }) = (mask.area(), mask.bounds());
    let mut centroid = [0.0; 2];
    for run in mask.runs() {
        let share = f64::from(run.len()) / f64::from(area);
        centroid[0] += share * (f64::from(run.start) + f64::from(run.end)) / 2.0;
        centroid[1] += share * (f64::from(run.y) + 0.5);
    }
    let ([across, down], class) = (centroid, cell(class.unwrap_or_default()));
    let mut row = format!("{id},{class},{area},{across:.2},{down:.2},{x},{y},{width},{height}");

    let [black, white] = picture.metadata().levels().map(f64::from);
    let level = |sum: u64| black + (white - black) * sum as f64 / f64::from(area) / 255.0;
    let [red, green, blue] = sums(picture, mask).map(level);
    let digits = (4.0 - libm::log10(white - black).floor()).clamp(0.0, 20.0) as usize;
    for mean in [(red + green + blue) / 3.0, red, green, blue] {
        _ = write!(row, ",{mean:.digits$}");
    }
    row + "\r\n"
}

/// A name in quotes. One that a spreadsheet would run as a formula starts with an apostrophe.
fn cell(name: &str) -> String {
    let guard = if name.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if name.is_empty() {
        String::new()
    } else {
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editing::testing::drawn;

    fn second_line(picture: &Picture, class: &str, mask: &[&str]) -> String {
        let figure = Figure { id: 7, class: Some(class), colour: [0; 3], mask: &drawn(mask) };
        let text = String::from_utf8(csv(picture, &[figure])).unwrap();
        assert_eq!(text.starts_with('\u{feff}'), !class.is_ascii());
        text.lines().nth(1).unwrap().to_owned()
    }

    #[test]
    fn a_name_stays_text_in_a_spreadsheet() {
        let picture = Picture::from_rgba(3, 1, [30, 60, 120, 255].repeat(3)).unwrap();
        assert_eq!(
            second_line(&picture, r#"=A("é",1)"#, &[".##"]),
            r#"7,"'=A(""é"",1)",2,2.00,0.50,1,0,2,1,70.00,30.00,60.00,120.00"#
        );
    }

    #[test]
    fn a_deep_picture_is_measured_in_its_own_units_and_not_as_it_is_shown() {
        let labels = crate::LabelMap::new(2, 1, vec![30_000, 30_510]).unwrap();
        let picture = Picture::decode(&crate::export::label_png(&labels).unwrap()).unwrap();
        assert_eq!(picture.row(0)[1][0], 255);
        assert!(second_line(&picture, "a", &[".#"]).ends_with(",30510.00"));
    }
}
