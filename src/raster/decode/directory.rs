//! The first directory of tags in a TIFF file, or in EXIF data, which has the same layout.
//!
//! The `tiff` crate reads a directory only if it describes a picture that the crate can lay out,
//! and does not say where a tag lies.

use tiff::tags::Tag;

/// The field type of a pair of 32-bit numbers, numerator first.
const RATIONAL: u64 = 5;

/// Whether the bytes begin as a TIFF or a BigTIFF does, in either byte order.
pub(super) fn has_signature(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

/// Pixels in a metre, from pixels in an inch or a centimetre.
pub(super) fn per_metre(density: [f64; 2], in_centimetres: bool) -> Option<[u32; 2]> {
    let metres = if in_centimetres { 0.01 } else { 0.0254 };
    // A PNG holds no number past the largest `i32`.
    let is_sane = |pixels: &f64| (1.0..f64::from(i32::MAX)).contains(pixels);
    let pixels = density.map(|each| (each / metres).round());
    pixels.iter().all(is_sane).then(|| pixels.map(|each| each as u32))
}

pub(super) struct Directory<'a> {
    bytes: &'a [u8],
    /// The length of an offset, a count or a value: 4 bytes, or 8 in a BigTIFF.
    word: usize,
    first_entry: usize,
    entries: usize,
}

impl<'a> Directory<'a> {
    pub fn first(bytes: &'a [u8]) -> Option<Self> {
        let mut directory =
            has_signature(bytes).then_some(Self { bytes, word: 4, first_entry: 0, entries: 0 })?;
        let (word, count_length) = if directory.number(2, 2)? == 43 { (8, 8) } else { (4, 2) };
        let start = directory.offset(word, word)?;
        directory.word = word;
        directory.first_entry = start + count_length;
        directory.entries = directory.number(start, count_length)?.min(u16::MAX.into()) as usize;
        Some(directory)
    }

    /// The unsigned number of `length` bytes at `at`, in the file's byte order.
    fn number(&self, at: usize, length: usize) -> Option<u64> {
        let digits = self.bytes.get(at..)?.get(..length)?.iter();
        let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        Some(if self.bytes[0] == b'I' { digits.rev().fold(0, push) } else { digits.fold(0, push) })
    }

    /// The same, if it is a place in the file.
    fn offset(&self, at: usize, length: usize) -> Option<usize> {
        self.number(at, length).filter(|&place| place < self.bytes.len() as u64).map(|p| p as usize)
    }

    /// A tag's field type, and where its value or the offset of its value lies.
    fn find(&self, tag: Tag) -> Option<(u64, usize)> {
        let mut starts = (self.first_entry..).step_by(4 + 2 * self.word).take(self.entries);
        let start = starts.find(|&start| self.number(start, 2) == Some(tag.to_u16().into()))?;
        Some((self.number(start + 2, 2)?, start + 4 + self.word))
    }

    pub fn has(&self, tag: Tag) -> bool {
        self.find(tag).is_some()
    }

    /// Where the lowest byte of a tag's one small number lies.
    pub fn lowest_byte(&self, tag: Tag) -> Option<usize> {
        let (kind, value) = self.find(tag)?;
        // Types 3 and 4 are numbers of 2 and 4 bytes.
        let length = if kind == 4 { 4 } else { 2 };
        let place = if self.bytes[0] == b'I' { value } else { value + length - 1 };
        (place < self.bytes.len()).then_some(place)
    }

    fn rational(&self, tag: Tag) -> Option<f64> {
        let (_, value) = self.find(tag).filter(|&(kind, _)| kind == RATIONAL)?;
        let at = if self.word == 8 { value } else { self.offset(value, 4)? };
        Some(self.number(at, 4)? as f64 / self.number(at + 4, 4)? as f64)
    }

    /// Pixels in a metre, across and down.
    pub fn resolution(&self) -> Option<[u32; 2]> {
        // Unit 1 is none at all, 2 is the inch and 3 the centimetre.
        let unit = self.lowest_byte(Tag::ResolutionUnit).map_or(2, |place| self.bytes[place]);
        let density = [self.rational(Tag::XResolution)?, self.rational(Tag::YResolution)?];
        per_metre(density, unit == 3).filter(|_| unit > 1)
    }
}
