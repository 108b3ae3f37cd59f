//! The flags that say what a mask or a cut-out is of.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, ArgMatches, Args, Command, FromArgMatches};
use cmmh::Picture;
use cmmh::editing::{ChoicesCache, Mask, Mode, Point, Tool, Workspace};
use cmmh::stages::Run;

use crate::Result;
use crate::files::{at, companion};

/// The name of the group of these flags.
pub const GROUP: &str = "selection";

#[derive(Args)]
#[command(group = ArgGroup::new(GROUP).args(["object", "not", "box", "select", "mask_file"]).multiple(true))]
struct Flags {
    /// For mask and cutout: take the object at this pixel. Repeat it to add what is missing
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>)]
    object: Vec<[usize; 2]>,
    /// Say that this pixel is not on the object. Clicks and boxes count in the order given
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>)]
    not: Vec<[usize; 2]>,
    /// Take the object in the box that has these two opposite corners
    #[arg(long = "box", id = "box", value_name = "X,Y,X,Y", value_parser = numbers::<4>)]
    boxes: Vec<[usize; 4]>,
    /// Start from the segment at this pixel. Repeat it to select more
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>)]
    select: Vec<[usize; 2]>,
    /// Start from a mask: a picture that is white or opaque on the object; or a folder that has
    /// one, STEM.png, for each picture
    #[arg(long = "selection", value_name = "PATH")]
    mask_file: Option<PathBuf>,
}

pub struct Selection {
    mask_file: Option<PathBuf>,
    segments: Vec<[usize; 2]>,
    /// In the order of the command line, which clap's derived parser does not keep.
    prompts: Vec<(Tool, Vec<Point>, Mode)>,
}

fn numbers<const N: usize>(text: &str) -> Result<[usize; N]> {
    let parsed = text
        .split(',')
        .map(|part| part.trim().parse())
        .collect::<std::result::Result<Vec<_>, _>>()?;
    let wanted = match N {
        2 => "give a column and a row, such as 120,45",
        _ => "give the column and row of two corners, such as 20,10,180,95",
    };
    Ok(parsed.try_into().map_err(|_| wanted)?)
}

impl FromArgMatches for Selection {
    fn from_arg_matches(matches: &ArgMatches) -> clap::error::Result<Self> {
        let Flags { object, not, boxes, select, mask_file } = Flags::from_arg_matches(matches)?;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let click = |mode| move |at: [usize; 2]| (Tool::Object, vec![at.map(|c| c as f64)], mode);
        let corners = |corners: [usize; 4]| {
            (Tool::Box, corners.map(|c| c as f64).as_chunks().0.to_vec(), Mode::Add)
        };
        let mut placed = Vec::from_iter(places("box").zip(boxes.into_iter().map(corners)));
        placed.extend(places("object").zip(object.into_iter().map(click(Mode::Add))));
        placed.extend(places("not").zip(not.into_iter().map(click(Mode::Subtract))));
        placed.sort_by_key(|(place, _)| *place);
        Ok(Self {
            mask_file,
            segments: select,
            prompts: placed.into_iter().map(|pair| pair.1).collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> clap::error::Result<()> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl Args for Selection {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}

impl Selection {
    pub fn is_given(&self) -> bool {
        self.mask_file.is_some() || !self.segments.is_empty() || !self.prompts.is_empty()
    }

    /// The mask file of a picture, if there are any.
    pub fn file_of(&self, picture: &Path) -> Option<PathBuf> {
        Some(companion(picture, self.mask_file.as_ref()?))
    }

    /// What is selected in the picture of the given size that was read from `path`. The picture is
    /// segmented only if that is needed.
    pub fn mask(
        &self,
        path: &Path,
        (width, height): (usize, usize),
        run: &mut Run,
    ) -> Result<Mask> {
        let (mut work, mut cache) = (Workspace::default(), ChoicesCache::default());
        let picture = work.add_picture("", (width, height))?;
        if let Some(file) = self.file_of(path) {
            let drawn = Picture::decode(&std::fs::read(&file).map_err(at(&file))?);
            let paint = |drawn| work.paint(picture, Mask::from_picture(&drawn), Mode::Add);
            drawn.and_then(paint).map_err(at(&file))?;
        }
        if !self.segments.is_empty() {
            work.paint(picture, Mask::of_segments_at(&*run.labels()?, &self.segments)?, Mode::Add)?;
        }
        for (tool, points, mode) in &self.prompts {
            let [x, y] = points.iter().fold(points[0], |a, b| [a[0].min(b[0]), a[1].min(b[1])]);
            if x >= width as f64 || y >= height as f64 {
                let cause =
                    format!("the point {x},{y} lies outside the picture of {width}×{height}");
                return Err(cause.into());
            }
            work.select(picture, cache.of(run)?, *tool, points, *mode)?;
        }
        Ok(Mask::clone(work.annotations(picture)?.selection()))
    }
}
