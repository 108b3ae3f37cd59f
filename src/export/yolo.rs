//! YOLO's labels for instance segmentation, as Ultralytics defines them.

use std::fmt::Write;

use super::objects::Numbering;
use crate::editing::Annotations;

/// A line for each object: the number of its class, and its outline in shares of the picture's sides.
pub(super) fn labels(numbering: &Numbering, annotations: &Annotations) -> Vec<u8> {
    let (width, height) = annotations.size();
    // Enough that rounding moves no corner by a fiftieth of a pixel.
    let digits = (3 + width.max(height).ilog10() as usize).max(6);
    let mut text = String::new();
    for object in annotations.objects() {
        text += itoa::Buffer::new().format(numbering.of(object));
        for [x, y] in object.mask.single_loop() {
            _ = write!(text, " {:.digits$} {:.digits$}", x / width as f64, y / height as f64);
        }
        text.push('\n');
    }
    text.into_bytes()
}

/// `data.yaml`, which names the folder of pictures and the classes.
pub(super) fn data_file<'a>(names: impl Iterator<Item = &'a str>) -> Vec<u8> {
    let mut text = String::from("train: images/train\nval: images/train\nnames:\n");
    for (number, name) in names.enumerate() {
        // A JSON string is a YAML string too.
        _ = writeln!(text, "  {number}: {}", serde_json::Value::from(name));
    }
    text.into_bytes()
}
