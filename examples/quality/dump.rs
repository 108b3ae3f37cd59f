//! Files for the Python scripts in `model/`.

use std::path::Path;

use cmmh::stages::Run;
use cmmh::{Options, Truth};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use crate::Outcome;
use crate::split::Split;

type Array = (&'static str, Dtype, Vec<usize>, Vec<u8>);

/// Writes each picture's contour map as `NAME.png`.
pub fn contours(split: &mut Split, options: &Options, out: &Path) -> Outcome<()> {
    let maps = split
        .each(options, |mut run, _| Ok(run.contours()?.strength.map(|v| (v * 65535.0) as u16)))?;
    std::fs::create_dir_all(out)?;
    for (item, map) in split.0.iter().zip(maps) {
        let (path, (width, height)) = (out.join(format!("{}.png", item.name)), map.size());
        image::save_buffer(
            path,
            bytemuck::cast_slice(&map),
            width as u32,
            height as u32,
            image::ColorType::L16,
        )?;
    }
    Ok(())
}

/// The learned cost's features, the row and the segment of each atom in each layer, and the pixels
/// that each atom shares with each human segment.
fn segment_arrays(mut run: Run, truth: &Truth) -> cmmh::Result<[Array; 4]> {
    let (volume, features) = (run.volume()?, run.features()?);
    let segments =
        Vec::from_iter(volume.layers.iter().flat_map(|layer| layer.segments.parts.iter().copied()));
    let layers = volume.layers.len();
    let atoms = volume.atom_count();
    let mut shared: Vec<u32> = vec![];
    for human in truth.humans() {
        let first = shared.len();
        shared.resize(first + human.count() as usize * atoms, 0);
        for (&label, &atom) in human.iter().zip(volume.atoms.iter()) {
            shared[first + (label as usize - 1) * atoms + atom as usize] += 1;
        }
    }
    let shape = vec![features.rows.len(), features.rows[0].len()];
    Ok([
        (
            "features",
            Dtype::F32,
            shape,
            bytemuck::cast_slice(features.rows.as_flattened()).to_vec(),
        ),
        ("rows", Dtype::I32, vec![atoms, layers], bytemuck::cast_slice(&features.row_of).to_vec()),
        ("segments", Dtype::I32, vec![layers, atoms], bytemuck::cast_slice(&segments).to_vec()),
        (
            "shared",
            Dtype::I32,
            vec![shared.len() / atoms, atoms],
            bytemuck::cast_slice(&shared).to_vec(),
        ),
    ])
}

/// Writes what `model/fit_cost.py` fits the learned cost on, as one file.
pub fn segments(split: &mut Split, options: &Options, out: &Path) -> Outcome<()> {
    let pictures = split.each(options, segment_arrays)?;
    let mut views = vec![];
    for (index, (item, arrays)) in split.0.iter().zip(&pictures).enumerate() {
        for (name, dtype, shape, bytes) in arrays {
            views.push((
                format!("{}.{index}.{name}", item.name),
                TensorView::new(*dtype, shape.clone(), bytes).map_err(|e| e.to_string())?,
            ));
        }
    }
    Ok(std::fs::write(out, safetensors::serialize(views, None).map_err(|e| e.to_string())?)?)
}
