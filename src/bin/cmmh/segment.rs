//! `cmmh segment`.

use std::path::{Path, PathBuf};

use clap::Args;
use cmmh::export::{self, Export, Format, Framing};
use cmmh::matting::Edge;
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
    #[arg(value_parser = one_of::<Format>(&Vec::from_iter(formats_that(|f| f.takes_segments() || f.needs_selection()))))]
    #[arg(requires_ifs = formats_that(Format::needs_selection).map(|name| (name, GROUP)))]
    formats: Vec<Format>,
    #[command(flatten)]
    selection: Selection,
    /// Crop a mask or a cut-out to the selection
    #[arg(long, requires = GROUP)]
    crop: bool,
    /// How a cut-out ends: with soft alpha where the object does, or where the selection does
    #[arg(long, requires = GROUP, value_name = "NAME", value_parser = one_of::<Edge>(Edge::NAMES))]
    #[arg(default_value = "matte")]
    edge: Edge,
    /// Add this many pixels on every side of a cut-out
    #[arg(long, requires = GROUP, value_name = "PIXELS", default_value_t = 0)]
    padding: u32,
    /// Lay a cut-out over a colour: white, black, or six hex digits such as 1a2b5c
    #[arg(long, requires = GROUP, value_name = "COLOUR", value_parser = colour)]
    background: Option<[u8; 3]>,
    #[command(flatten)]
    contour_maps: ContourMaps,
    #[command(flatten)]
    flags: OptionFlags,
}

fn formats_that(wanted: fn(Format) -> bool) -> impl Iterator<Item = &'static str> {
    Format::ALL.iter().filter(move |&&format| wanted(format)).map(|format| format.name())
}

fn colour(text: &str) -> Result<[u8; 3]> {
    let digits = match text {
        "white" => "ffffff",
        "black" => "000000",
        _ => text.trim_start_matches('#'),
    };
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if digits.len() == 6 => Ok([red, green, blue]),
        _ => Err("give white, black, or six hex digits such as 1a2b5c".into()),
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { pictures, out, formats, selection, contour_maps, flags, .. } = arguments;
    let Arguments { crop, edge, padding, background, .. } = *arguments;
    let framing = Framing { crop, padding, background };
    let (options, model) = (flags.options(contour_maps.are_given())?, flags.model()?);
    if selection.is_given() && !formats.iter().any(|format| format.needs_selection()) {
        let formats = Vec::from_iter(formats_that(Format::needs_selection)).join(" or ");
        let message =
            format!("--object, --not, --box, --select and --selection need --format {formats}");
        return Err(Error::new(ErrorCode::BadOption, message).into());
    }
    let Inputs { pictures, companions } = &Inputs::of(pictures)?;
    prepare_folder(out)?;
    let maps =
        pictures.iter().flat_map(|p| [contour_maps.file_of(p), selection.file_of(p)]).flatten();
    let inputs = pictures.iter().cloned().chain(maps).chain(flags.files().map(Path::to_owned));
    let writer = Writer::sparing(
        inputs.chain(companions.iter().filter(|file| !is_own_result(file)).cloned()),
    );

    let segment = |Input { path, bytes, size, progress }: Input| {
        let files: Vec<_> = formats.iter().map(|f| named_after(path, out, f.suffix())).collect();
        files.iter().try_for_each(|file| writer.check(file))?;
        let mut session = contour_maps.session(path, Picture::decode(bytes)?, model.as_ref())?;
        let picture = &*session.picture().clone();
        let mut run = session.run(&options, progress);
        let selection =
            selection.is_given().then(|| selection.mask(path, size, &mut run)).transpose()?;
        let name = &path.file_name().unwrap_or_default().to_string_lossy();
        let mut encode = |format: Format| match &selection {
            Some(mask) if format.needs_selection() => {
                export::selection(picture, mask, format, edge, framing)
            }
            _ => Export { picture, labels: &*run.labels()?, name, selection: None, crop }
                .encode(format),
        };
        // A format that cannot hold the labels must not cost the others.
        let write = |(&format, file): (_, &PathBuf)| writer.write(file, &encode(format)?);
        formats.iter().zip(&files).map(write).fold(Ok(()), Result::and)
    };
    batch::run(pictures, &options, segment).verdict()
}
