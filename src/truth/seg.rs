//! Berkeley's `.seg` format: a header of `name value` lines, the line `data`, and then one line
//! `segment row first-column last-column` for each run of pixels, all counted from 0.

use crate::error::{Result, bail};
use crate::raster::{LabelMap, Picture};
use crate::text::lines_of;

struct Run {
    line: usize,
    label: u32,
    start: usize,
    end: usize,
}

/// Segment `s` becomes label `s + 1`.
pub(super) fn decode(text: &str) -> Result<LabelMap> {
    let mut lines = (1..)
        .zip(lines_of(text.trim_start_matches('\u{feff}')))
        .map(|(number, line)| (number, line.split_once('#').map_or(line, |(code, _)| code).trim()))
        .filter(|(_, line)| !line.is_empty());
    let (width, height) = header(&mut lines)?;

    let mut runs = Vec::new();
    for (line, text) in lines {
        let mut fields = text.split_ascii_whitespace().map(str::parse::<u32>);
        let fields: [_; 5] = std::array::from_fn(|_| fields.next());
        let [Some(Ok(segment)), Some(Ok(y)), Some(Ok(first)), Some(Ok(last)), None] = fields else {
            bail!(BadFile, "line {line} of the .seg file is not four whole numbers");
        };
        let (y, first, last) = (y as usize, first as usize, last as usize);
        if y >= height || first > last || last >= width || segment == u32::MAX {
            bail!(BadFile, "line {line} of the .seg file is no run within {width}×{height} pixels");
        }
        let (start, end) = (y * width + first, y * width + last + 1);
        runs.push(Run { line, label: segment + 1, start, end });
    }

    runs.sort_unstable_by_key(|run| (run.start, run.line));
    let mut labels = Vec::new();
    for run in runs {
        if run.start < labels.len() {
            bail!(BadFile, "line {} of the .seg file labels a pixel a second time", run.line);
        }
        if run.start > labels.len() {
            break;
        }
        labels.resize(run.end, run.label);
    }
    if labels.len() < width * height {
        let (x, y) = (labels.len() % width, labels.len() / width);
        bail!(BadFile, "the .seg file has no label for row {y}, column {x}: is it cut short?");
    }
    LabelMap::new(width, height, labels)
}

/// Reads up to the line `data`, and gives the width and height.
fn header<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<(usize, usize)> {
    let (mut width, mut height) = (None, None);
    for (_, line) in lines {
        let mut words = line.split_ascii_whitespace();
        match (words.next(), words.next()) {
            (Some("width"), Some(value)) => width = value.parse().ok(),
            (Some("height"), Some(value)) => height = value.parse().ok(),
            (Some("data"), None) => {
                let (Some(width), Some(height)) = (width, height) else {
                    bail!(BadFile, "the .seg file's header has no whole width and height");
                };
                Picture::check_size(width, height)?;
                return Ok((width, height));
            }
            _ => {}
        }
    }
    bail!(UnsupportedFormat, "labels must be a PNG, or a .seg file with a line `data`")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorCode;

    const FILE: &str = "format ascii cr\nimage 1\nwidth 3\nheight 2\nsegments 2\ndata\n\
                        0 0 0 1\n0 1 0 0\n1 0 2 2\n1 1 1 2\n";

    #[test]
    fn runs_are_painted_however_the_file_was_saved() {
        let saved = [
            FILE.to_owned(),
            FILE.replace('\n', "\r\n"),
            FILE.replace('\n', "\r"),
            FILE.replace(' ', "\t"),
            FILE.replace('\n', " # a comment\n\n"),
            format!("\u{feff}{}", FILE.trim_end()),
        ];
        for text in saved {
            let labels = LabelMap::decode(text.as_bytes()).unwrap();
            assert_eq!((labels.size(), labels.labels()), ((3, 2), &[1, 1, 2, 1, 2, 2][..]));
        }
    }

    #[test]
    fn a_fault_is_named_with_its_place() {
        for (from, to, message) in [
            ("1 1 1 2\n", "", "no label for row 1, column 1"),
            ("1 0 2 2", "1 0 2 3", "line 9 of the .seg file is no run within 3×2"),
            ("1 0 2 2", "1 0 1 2", "line 9 of the .seg file labels a pixel a second time"),
            ("1 0 2 2", "1 0 two 2", "line 9 of the .seg file is not four whole numbers"),
            ("width 3", "", "no whole width and height"),
            ("data", "", "must be a PNG, or a .seg file"),
        ] {
            let error = decode(&FILE.replace(from, to)).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn a_size_past_the_limit_is_refused_from_the_header() {
        let error = decode("width 100000\nheight 100000\ndata\n").unwrap_err();
        assert_eq!(error.code(), ErrorCode::TooLarge);
    }

    #[test]
    fn fuzzed_files_are_read_whole_or_refused() {
        let mut random = fastrand::Rng::with_seed(3);
        let pieces = ["0", "1", "2", "9", " ", "\n", "\r", "#", "-", "é", "4294967295", "data\n"];
        let mut read = 0;
        for _ in 0..20_000 {
            let mut bytes = FILE.as_bytes().to_vec();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                let piece = pieces[random.usize(..pieces.len())];
                bytes.splice(at..at + random.usize(0..2), piece.bytes());
            }
            if let Ok(labels) = LabelMap::decode(&bytes) {
                assert!(!labels.contains(&0));
                read += 1;
            }
        }
        assert!((100..19_000).contains(&read), "{read} were read");
    }
}
