//! A picture with its labels.

use std::sync::Arc;

use crate::error::Result;
use crate::metrics::{Truth, check_same_size, resized};
use crate::pipeline::{Options, Session};
use crate::progress::Progress;
use crate::raster::{LabelMap, Picture};

/// A picture and its human segmentations, to learn from or to check on. Clones share both.
#[derive(Clone, Debug)]
pub struct Example {
    picture: Arc<Picture>,
    truth: Arc<Truth>,
}

impl Example {
    /// Pairs a picture with one or more label maps of its size.
    ///
    /// Both are kept at the working size of `options`, where all that the options decide is
    /// decided. So a large picture takes no more memory or time to tune on than a small one.
    pub fn new(
        picture: impl Into<Arc<Picture>>,
        humans: &[LabelMap],
        options: &Options,
    ) -> Result<Self> {
        let picture = picture.into();
        humans.iter().try_for_each(|human| check_same_size(human.size(), picture.size()))?;
        let working = Session::new(picture.clone()).run(options, Progress::default()).working()?;
        if working.size() == picture.size() {
            return Ok(Self { picture, truth: Truth::new(humans)?.into() });
        }
        let humans: Vec<_> = humans.iter().map(|human| resized(human, working.size())).collect();
        Ok(Self { picture: working, truth: Truth::new(&humans)?.into() })
    }

    /// The picture, at the working size.
    pub fn picture(&self) -> &Arc<Picture> {
        &self.picture
    }

    /// Its human segmentations, at the working size.
    pub fn truth(&self) -> &Truth {
        &self.truth
    }
}
