//! `cmmh eval`.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use cmmh::metrics::{Scores, ZicklerMaps};
use cmmh::truth::LabelFolder;
use cmmh::{LabelMap, Picture, Truth};
use image::{ColorType, ImageFormat};
use serde::Serialize;
use serde_json::json;

use crate::Result;
use crate::batch::{self, Input};
use crate::files::{ContourMaps, TruthFlags, Writer, named_after, prepare_folder};
use crate::inputs::Inputs;
use crate::options::OptionFlags;

#[derive(Args)]
pub struct Arguments {
    /// The pictures: files, folders, or patterns such as photos/*.jpg
    #[arg(required = true, value_name = "IMAGE")]
    pictures: Vec<PathBuf>,
    #[command(flatten)]
    truth: TruthFlags,
    /// Score the label maps in this folder, one for each picture, and segment nothing
    #[arg(long, value_name = "DIR")]
    #[arg(conflicts_with_all = OptionFlags::ids().chain(["contour_map"]))]
    labels: Option<PathBuf>,
    /// Write the six maps of Zickler's error for each picture to this folder
    #[arg(long, value_name = "DIR")]
    maps: Option<PathBuf>,
    /// Also give BDE as the paper's Table 1 does, with portrait pictures shrunk
    #[arg(long)]
    paper_protocol: bool,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    contour_maps: ContourMaps,
    #[command(flatten)]
    flags: OptionFlags,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    picture: String,
    humans: usize,
    #[serde(flatten)]
    scores: Scores,
    #[serde(skip_serializing_if = "Option::is_none")]
    bde_paper: Option<f64>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { pictures, contour_maps, flags, .. } = arguments;
    let (options, model) = (flags.options(contour_maps.are_given())?, flags.model()?);
    let pictures = &Inputs::of(pictures)?.pictures;
    let humans = LabelFolder::open(&arguments.truth.folder, pictures)?;
    let given =
        arguments.labels.as_ref().map(|dir| LabelFolder::open(dir, pictures)).transpose()?;
    arguments.maps.as_deref().map(prepare_folder).transpose()?;
    let label_files = [&humans].into_iter().chain(&given).flat_map(LabelFolder::all_files);
    let maps = pictures.iter().filter_map(|picture| contour_maps.file_of(picture));
    let writer = Writer::sparing(
        pictures.iter().cloned().chain(maps).chain(label_files.map(Path::to_owned)),
    );

    let score = |Input { path, bytes, size, progress }: Input| {
        let truth = Truth::ignoring(&humans.read(path, size)?, arguments.truth.ignore)?;
        let labels = match &given {
            Some(folder) => only_labels(folder, path, size)?.into(),
            None => {
                let mut session =
                    contour_maps.session(path, Picture::decode(bytes)?, model.as_ref())?;
                session.run(&options, progress).labels()?
            }
        };
        if let Some(folder) = &arguments.maps {
            write_maps(&truth.zickler_maps(&labels)?, path, folder, &writer)?;
        }
        Ok(Row {
            picture: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            humans: truth.humans().len(),
            scores: truth.scores(&labels)?,
            bde_paper: arguments
                .paper_protocol
                .then(|| truth.bde_paper_protocol(&labels))
                .transpose()?,
        })
    };
    let outcome = batch::run(pictures, &options, score);

    let rows: Vec<_> = outcome.results.iter().map(|(_, row)| row).collect();
    if !rows.is_empty() {
        let mut out = io::stdout().lock();
        if arguments.json {
            writeln!(out, "{:#}", json!({ "pictures": rows, "mean": mean(&rows) }))?;
        } else {
            print_table(&mut out, &rows, &mean(&rows))?;
        }
    }
    outcome.verdict()
}

fn only_labels(folder: &LabelFolder, picture: &Path, size: (usize, usize)) -> Result<LabelMap> {
    if let [first, second, ..] = folder.files(picture)?[..] {
        let (first, second) = (first.display(), second.display());
        return Err(
            format!("--labels must have one map for it, but has {first} and {second}").into()
        );
    }
    Ok(folder.read(picture, size)?.remove(0))
}

fn write_maps(maps: &ZicklerMaps, picture: &Path, folder: &Path, writer: &Writer) -> Result<()> {
    for (suffix, map) in [
        ("human-edges.png", &maps.human_edges),
        ("edges.png", &maps.edges),
        ("human-distance.png", &maps.human_distance),
        ("distance.png", &maps.distance),
        ("over.png", &maps.over),
        ("under.png", &maps.under),
    ] {
        let (mut png, width, height) =
            (Cursor::new(vec![]), map.width() as u32, map.height() as u32);
        image::write_buffer_with_format(
            &mut png,
            map,
            width,
            height,
            ColorType::L8,
            ImageFormat::Png,
        )?;
        writer.write(&named_after(picture, folder, suffix), png.get_ref())?;
    }
    Ok(())
}

fn mean(rows: &[&Row]) -> Row {
    let bde_paper: Option<f64> = rows.iter().map(|row| row.bde_paper).sum();
    Row {
        picture: format!("mean of {}", rows.len()),
        humans: rows.iter().map(|row| row.humans).sum(),
        scores: Scores::mean(&rows.iter().map(|row| row.scores).collect::<Vec<_>>()),
        bde_paper: bde_paper.map(|sum| sum / rows.len() as f64),
    }
}

fn print_table(out: &mut impl Write, rows: &[&Row], mean: &Row) -> io::Result<()> {
    let rows = || rows.iter().copied().chain([mean]);
    let width = rows().map(|row| row.picture.chars().count()).max().unwrap_or(0);
    let headings = "humans      PRI      VOI      COV       BDE  Zickler    over   under";
    let extra = if mean.bde_paper.is_some() { "  BDE-paper" } else { "" };
    writeln!(out, "{:width$}  {headings}{extra}", "picture")?;
    for Row { picture, humans, scores, bde_paper } in rows() {
        let Scores { pri, voi, cov, bde, zickler, over, under, .. } = scores;
        write!(out, "{picture:width$}  {humans:6} {pri:8.5} {voi:8.5} {cov:8.5} {bde:9.4}")?;
        let extra = bde_paper.map(|bde| format!(" {bde:10.4}")).unwrap_or_default();
        writeln!(out, " {zickler:8.4} {over:7.4} {under:7.4}{extra}")?;
    }
    Ok(())
}
