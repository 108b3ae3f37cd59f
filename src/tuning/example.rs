//! A picture with its labels.

use std::sync::Arc;

use crate::error::Result;
use crate::metrics::{Truth, check_same_size};
use crate::model::Model;
use crate::pipeline::{Options, Session};
use crate::progress::Progress;
use crate::raster::{LabelMap, Picture};

/// The limit of the option `workingPixels`.
const LARGEST_WORKING_SIZE: u32 = 1 << 24;

/// A picture and its human segmentations, to learn from or to check on. Clones share both.
#[derive(Clone, Debug)]
pub struct Example {
    picture: Arc<Picture>,
    truth: Arc<Truth>,
    model: Option<Arc<Model>>,
}

impl Example {
    /// Pairs a picture with one or more label maps of its size.
    ///
    /// Both are shrunk to the working size of `options`, since that is where options have their
    /// effect. So a large picture takes no more memory or time to tune on than a small one.
    pub fn new(
        picture: impl Into<Arc<Picture>>,
        humans: &[LabelMap],
        options: &Options,
    ) -> Result<Self> {
        let picture = picture.into();
        humans.iter().try_for_each(|human| check_same_size(human.size(), picture.size()))?;
        Self::with_truth(picture, Truth::new(humans)?, options)
    }

    /// The same, with labels that are already prepared: for example, [ignoring](Truth::ignoring) one.
    pub fn with_truth(
        picture: impl Into<Arc<Picture>>,
        truth: impl Into<Arc<Truth>>,
        options: &Options,
    ) -> Result<Self> {
        let (picture, truth) = (picture.into(), truth.into());
        check_same_size(truth.size(), picture.size())?;
        let working = Session::new(picture.clone()).run(options, Progress::default()).working()?;
        if working.picture.size() == picture.size() {
            return Ok(Self { picture, truth, model: None });
        }
        let truth = truth.resized(working.covers, working.picture.size())?.into();
        Ok(Self { picture: working.picture.clone(), truth, model: None })
    }

    /// Segments with this model from now on, in place of the built-in one.
    pub fn set_model(&mut self, model: Arc<Model>) {
        self.model = Some(model);
    }

    /// A new session on the picture.
    pub(super) fn session(&self) -> Session {
        let mut session = Session::new(self.picture.clone());
        self.model.iter().for_each(|model| session.set_model(model.clone()));
        session
    }

    /// The picture, at the working size.
    pub fn picture(&self) -> &Arc<Picture> {
        &self.picture
    }

    /// Its human segmentations, at the working size.
    pub fn truth(&self) -> &Arc<Truth> {
        &self.truth
    }

    /// Segments the picture. It is not shrunk again, whatever the options' working size.
    pub fn segment(&self, options: &Options, progress: Progress) -> Result<Arc<LabelMap>> {
        self.segment_in(&mut self.session(), options, progress)
    }

    /// The same, sharing stages with the earlier calls on a session of this picture.
    pub(super) fn segment_in(
        &self,
        session: &mut Session,
        options: &Options,
        progress: Progress,
    ) -> Result<Arc<LabelMap>> {
        // Rounding can leave a shrunk picture a few pixels over the size that it was shrunk to.
        let mut options = options.clone();
        options.set_working_pixels(LARGEST_WORKING_SIZE)?;
        session.run(&options, progress).labels()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::Preset;
    use crate::tuning::Scene;

    #[test]
    fn a_large_picture_is_shrunk_once_and_its_labels_with_it() {
        let (picture, labels) = Scene::Fields.generate(1).unwrap();
        let mut options = Options::new(Preset::Felzenszwalb);
        options.set("workingPixels", 10_800).unwrap();
        let example = Example::new(picture, &[labels], &options).unwrap();
        assert_eq!((example.picture().size(), example.truth().size()), ((120, 90), (120, 90)));

        let expected = crate::segment(example.picture().clone(), &options).unwrap();
        options.set("workingPixels", 1_000).unwrap();
        assert_eq!(*example.segment(&options, Progress::default()).unwrap(), expected);
    }
}
