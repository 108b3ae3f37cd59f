//! Contour maps for `model/boundary_f.py`.

use std::path::Path;

use cmmh::Options;

use crate::Outcome;
use crate::split::Split;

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
