//! YOLO labels: on each line, a class and then a polygon or a box, in shares of the picture's sides.

use super::names::{MOST_CLASSES, Names};
use super::{File, Reading};
use crate::editing::Arrival;
use crate::error::{Result, bail};
use crate::text::{lines_of, text_of};

/// Tools that do not clip their polygons write shares a little outside 0 to 1. Pixels are far outside.
const FARTHEST: f64 = 2.0;

pub fn read((path, bytes): File, names: &Names, reading: &mut Reading) -> Result<()> {
    let Some((picture, size)) = reading.pictures.find(path, None) else { return Ok(()) };
    for name in names.iter().flatten() {
        reading.arrivals.class(name, None)?;
    }
    for (line, number) in lines_of(text_of(bytes)?).zip(1..) {
        let Ok(numbers) = line.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()
        else {
            bail!(BadFile, "line {number} has something other than numbers");
        };
        let Some((&class, shares)) = numbers.split_first() else { continue };
        if class.fract() != 0.0 || !(0.0..MOST_CLASSES as f64).contains(&class) {
            bail!(BadFile, "line {number} starts with {class}, which is not the number of a class");
        }
        if !shares.iter().all(|share| share.abs() <= FARTHEST) {
            bail!(BadFile, "line {number} is not in shares of the picture's sides, from 0 to 1");
        }
        // A number that is left over is a model's confidence.
        let scaled = |&[x, y]: &[f64; 2]| [x * size.0 as f64, y * size.1 as f64];
        let mask = match Vec::from_iter(shares.as_chunks().0.iter().map(scaled))[..] {
            [] | [_] => bail!(BadFile, "line {number} has too few numbers for a box or a polygon"),
            [[x, y], [width, height]] => reading
                .budget
                .rectangle(size, [x - width / 2.0, y - height / 2.0, width, height])?,
            ref corners => reading.budget.polygon(size, corners)?,
        };
        let name = names.get(class as usize).cloned().flatten();
        let class =
            reading.arrivals.class(&name.unwrap_or_else(|| (class as u32).to_string()), None)?;
        reading.add(Arrival { picture, id: None, class, mask });
    }
    Ok(())
}
