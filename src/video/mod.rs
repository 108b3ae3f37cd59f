//! Segmenting the frames of a video so that the result is steady.

mod motion;
mod tracks;

use std::sync::Arc;

use crate::error::Result;
use crate::pipeline::{Options, Session};
use crate::progress::Progress;
use crate::raster::{LabelMap, Plane};
use motion::Pyramid;

/// What one frame of a video came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Its segmentation.
    pub labels: Arc<LabelMap>,
    /// For each label, a number that its segment keeps from frame to frame. That of label 0 is 0.
    pub tracks: Vec<u32>,
    /// Whether it begins a scene, and so owes nothing to the frame before it.
    pub is_cut: bool,
}

/// Remembers the last frame of a video, so that the next one's segments agree with it where they can.
///
/// ```
/// use cmmh::{Options, Picture, Progress, Session, Video};
///
/// let (mut video, options) = (Video::default(), Options::default());
/// # let frames = [(); 2].map(|()| Picture::from_rgba(8, 8, vec![255; 256]).unwrap());
/// for picture in frames {
///     let frame = video.segment(&mut Session::new(picture), &options, Progress::default())?;
///     println!("the first segment is number {}", frame.tracks[1]);
/// }
/// # Ok::<(), cmmh::Error>(())
/// ```
#[derive(Default)]
pub struct Video {
    last: Option<Memory>,
    /// How many tracks have been given out.
    tracks: u32,
}

struct Memory {
    pyramid: Pyramid,
    options: Options,
    /// At the working size.
    labels: Plane<u32>,
    tracks: Vec<u32>,
}

impl Video {
    /// Segments the next frame, which `session` holds. Its stages then show how that was done.
    pub fn segment(
        &mut self,
        session: &mut Session,
        options: &Options,
        progress: Progress,
    ) -> Result<Frame> {
        let working = session.run(options, progress).working()?;
        let pyramid = Pyramid::new(&working.picture);
        let last = self.last.as_ref().and_then(|last| {
            let shift = pyramid.shift_from(&last.pyramid)?;
            Some((last, Arc::new(motion::moved(&last.labels, shift))))
        });
        // A change of options must show at once, so it ends the agreement but not the tracks.
        let agreed = last.as_ref().filter(|(last, _)| last.options == *options);
        session.agree_with(agreed.map(|(_, labels)| labels.clone()));
        let labels = session.run(options, progress).labels()?;

        let small = labels.resized(working.covers, working.picture.size());
        let before = last.as_ref().map(|(last, labels)| (&**labels, &last.tracks[..]));
        let tracks = tracks::inherited(&small, labels.count(), before, &mut self.tracks);
        let frame = Frame { labels, tracks: tracks.clone(), is_cut: last.is_none() };
        self.last = Some(Memory { pyramid, options: options.clone(), labels: small, tracks });
        Ok(frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Picture, Preset};

    /// Two discs on a slope of grey, seen from `pan` pixels further right.
    fn frame(video: &mut Video, pan: usize, is_negative: bool, options: &Options) -> Frame {
        let pixels = Plane::from_fn(160, 120, |x, y| {
            let inside =
                |at: usize| (x + pan).abs_diff(at).pow(2) + y.abs_diff(at / 2).pow(2) < 400;
            let colour = match (inside(60), inside(140)) {
                (true, _) => [200, 40, 40],
                (_, true) => [40, 60, 200],
                _ => [180 + y as u8 / 8; 3],
            };
            let [red, green, blue] = colour.map(|level| if is_negative { !level } else { level });
            [red, green, blue, 255]
        });
        let mut session = Session::new(Picture::new(pixels, Default::default()));
        video.segment(&mut session, options, Progress::default()).unwrap()
    }

    #[test]
    fn a_segment_keeps_its_track_through_a_pan_and_a_change_of_options_but_not_a_cut() {
        let (mut video, mut options) = (Video::default(), Options::new(Preset::Untrained));
        let track =
            |frame: &Frame, pan: usize| frame.tracks[frame.labels.row(70)[140 - pan] as usize];
        let first = frame(&mut video, 0, false, &options);
        for pan in [12, 30, 55, 85] {
            options.set_detail(0.5 + pan as f64 / 1000.0).unwrap();
            let next = frame(&mut video, pan, false, &options);
            assert_eq!((track(&next, pan), next.is_cut), (track(&first, 0), false), "{pan}");
        }
        let cut = frame(&mut video, 85, true, &options);
        assert!(first.is_cut && cut.is_cut && !first.tracks.contains(&track(&cut, 85)));
    }
}
