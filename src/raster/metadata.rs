//! What a picture file says besides its pixels.

/// What a picture file says besides its pixels. Pixels that came from no file have the default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The ICC profile, if it describes RGB. Segmentation takes every picture as sRGB, but exported
    /// pictures carry the profile on, so that they look as the file did.
    pub profile: Option<Vec<u8>>,
    /// Pixels in a metre, across and down the upright picture. Exported pictures carry it on.
    pub resolution: Option<[u32; 2]>,
    /// Sentences for the user about what was left out, such as the other pages of a stack.
    pub notes: Vec<String>,
    /// The bits of [`levels`](Self::levels), unless those are 0 and 255. Floats have no `Eq`.
    pub(crate) stretch: Option<[u32; 2]>,
}

impl Metadata {
    /// The file's samples that became 0 and 255 in a decoded picture.
    pub fn levels(&self) -> [f32; 2] {
        self.stretch.map_or([0.0, 255.0], |bits| bits.map(f32::from_bits))
    }
}
