//! `cmmh segment`.

use std::path::{Path, PathBuf};

use clap::Args;
use cmmh::export::{Export, Format};
use cmmh::{Error, ErrorCode, Picture};

use crate::Result;
use crate::batch::{self, Input};
use crate::files::{ContourMaps, Writer, is_own_result, named_after, prepare_folder};
use crate::inputs::Inputs;
use crate::options::{OptionFlags, one_of};
use crate::selection::{GROUP, Selection};

#[derive(Args)]
pub struct Arguments {
    /// The pictures: files, folders, or patterns such as photos/*.jpg
    #[arg(required = true, value_name = "IMAGE")]
    pictures: Vec<PathBuf>,
    /// The folder to write to: STEM.labels.png for each picture, unless --format says otherwise
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What to write; separate several with commas
    #[arg(long = "format", value_name = "NAME", value_delimiter = ',', default_value = "labels")]
    #[arg(value_parser = one_of::<Format>(Format::NAMES))]
    #[arg(requires_ifs = selection_formats().map(|name| (name, GROUP)))]
    formats: Vec<Format>,
    #[command(flatten)]
    selection: Selection,
    /// Crop a mask or a cut-out to the selection
    #[arg(long, requires = GROUP)]
    crop: bool,
    #[command(flatten)]
    contour_maps: ContourMaps,
    #[command(flatten)]
    flags: OptionFlags,
}

fn selection_formats() -> impl Iterator<Item = &'static str> {
    Format::ALL.iter().filter(|format| format.needs_selection()).map(|format| format.name())
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { pictures, out, formats, selection, crop, contour_maps, flags } = arguments;
    let (options, model) = (flags.options(contour_maps.are_given())?, flags.model()?);
    if selection.is_given() && !formats.iter().any(|format| format.needs_selection()) {
        let formats = Vec::from_iter(selection_formats()).join(" or ");
        let message = format!("--object, --not, --box and --select need --format {formats}");
        return Err(Error::new(ErrorCode::BadOption, message).into());
    }
    let Inputs { pictures, companions } = &Inputs::of(pictures)?;
    prepare_folder(out)?;
    let maps = pictures.iter().filter_map(|picture| contour_maps.file_of(picture));
    let inputs = pictures.iter().cloned().chain(maps).chain(flags.files().map(Path::to_owned));
    let writer = Writer::sparing(
        inputs.chain(companions.iter().filter(|file| !is_own_result(file)).cloned()),
    );

    let segment = |Input { path, bytes, progress, .. }: Input| {
        let files: Vec<_> = formats.iter().map(|f| named_after(path, out, f.suffix())).collect();
        files.iter().try_for_each(|file| writer.check(file))?;
        let mut session = contour_maps.session(path, Picture::decode(bytes)?, model.as_ref())?;
        let mut run = session.run(&options, progress);
        let labels = run.labels()?;
        let selection = selection.is_given().then(|| selection.mask(&mut run)).transpose()?;
        let export = Export {
            picture: session.picture(),
            labels: &labels,
            name: &path.file_name().unwrap_or_default().to_string_lossy(),
            selection: selection.as_ref(),
            crop: *crop,
        };
        // A format that cannot hold the labels must not cost the others.
        let write = |(&format, file): (_, &PathBuf)| writer.write(file, &export.encode(format)?);
        formats.iter().zip(&files).map(write).fold(Ok(()), Result::and)
    };
    batch::run(pictures, &options, segment).verdict()
}
