//! Writes what `model/fit_cost.py` fits the learned cost on. `model/make.py` runs it.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Parser;
use cmmh::stages::{Features, Run};
use cmmh::truth::LabelFolder;
use cmmh::{Model, Options, Picture, Progress, Session, Truth};
use rayon::prelude::*;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
type Array = (&'static str, Dtype, Vec<usize>, Vec<u8>);

/// The pictures take these options in turn, so that the cost also works under the less usual ones.
const OPTIONS: [&str; 8] = [
    "{}",
    "{}",
    "{}",
    r#"{"contours": "gradient"}"#,
    "{}",
    "{}",
    r#"{"linkage": "contour"}"#,
    r#"{"kernel": "felzenszwalb"}"#,
];

#[derive(Parser)]
enum Command {
    /// Prints the names of the learned cost's features.
    Features,
    /// Segments the pictures in `FOLDER/images`, whose labels are in `FOLDER/labels`.
    Write { weights: PathBuf, folder: PathBuf, out: PathBuf },
}

/// The learned cost's features, the row and the segment of each atom in each layer, and the pixels
/// that each atom shares with each labelled segment.
fn arrays(mut run: Run, truth: &Truth) -> cmmh::Result<[Array; 4]> {
    let (volume, features) = (run.volume()?, run.features()?);
    let segments =
        Vec::from_iter(volume.layers.iter().flat_map(|layer| layer.segments.parts.iter().copied()));
    let (layers, atoms) = (volume.layers.len(), volume.atom_count());
    let mut shared: Vec<u32> = vec![];
    for labels in truth.humans() {
        let first = shared.len();
        shared.resize(first + labels.count() as usize * atoms, 0);
        for (&label, &atom) in labels.iter().zip(volume.atoms.iter()) {
            shared[first + (label as usize - 1) * atoms + atom as usize] += 1;
        }
    }
    let rows = bytemuck::cast_slice(features.rows.as_flattened()).to_vec();
    let integers = |name, shape: [usize; 2], values: &[u32]| {
        (name, Dtype::I32, shape.to_vec(), bytemuck::cast_slice(values).to_vec())
    };
    Ok([
        ("features", Dtype::F32, vec![features.rows.len(), features.rows[0].len()], rows),
        integers("rows", [atoms, layers], &features.row_of),
        integers("segments", [layers, atoms], &segments),
        integers("shared", [shared.len() / atoms, atoms], &shared),
    ])
}

fn main() -> Outcome<()> {
    let Command::Write { weights, folder, out } = Command::parse() else {
        Features::names().for_each(|name| println!("{name}"));
        return Ok(());
    };
    let model = Arc::new(Model::from_bytes(&std::fs::read(weights)?)?);
    let entries = std::fs::read_dir(folder.join("images"))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    paths.sort();
    let labels = LabelFolder::open(folder.join("labels"), &paths)?;
    let volume = |(index, path): (usize, &PathBuf)| -> Outcome<_> {
        let options = Options::from_json(&serde_json::from_str(OPTIONS[index % OPTIONS.len()])?)?;
        let mut session = Session::new(Picture::decode(&std::fs::read(path)?)?);
        session.set_model(model.clone());
        let truth = labels.truth(path, session.picture().size())?;
        Ok(arrays(session.run(&options, Progress::default()), &truth)?)
    };
    let volumes: Vec<_> = paths.par_iter().enumerate().map(volume).collect::<Outcome<_>>()?;
    let mut views = vec![];
    for (index, arrays) in volumes.iter().enumerate() {
        for (name, dtype, shape, bytes) in arrays {
            let view = TensorView::new(*dtype, shape.clone(), bytes).map_err(|e| e.to_string())?;
            views.push((format!("{index}.{name}"), view));
        }
    }
    Ok(std::fs::write(out, safetensors::serialize(views, None).map_err(|e| e.to_string())?)?)
}
