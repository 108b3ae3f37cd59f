//! Label maps as arrays.

use super::objects::Numbering;
use super::png::{self, Content, Legend};
use crate::editing::{Annotations, Object};
use crate::error::{Result, bail};
use crate::raster::{LabelMap, Metadata};

/// The labels as a 16-bit grey PNG. Labels that do not fit are an error.
pub fn label_png(labels: &LabelMap) -> Result<Vec<u8>> {
    check_16_bits(labels.count())?;
    png::encode(labels.size(), Content::Labels(None), &Metadata::default(), &mut |y, row| {
        for (bytes, &label) in row.as_chunks_mut().0.iter_mut().zip(labels.row(y)) {
            *bytes = (label as u16).to_be_bytes();
        }
    })
}

/// Pascal VOC's tools take the index 255 for pixels that are left out.
const MOST_INDICES: usize = 255;

/// The same as [`label_png`] of a picture's object map. The file names each object's class.
pub(super) fn object_png(numbering: &Numbering, annotations: &Annotations) -> Result<Vec<u8>> {
    let objects = annotations.objects();
    objects.iter().try_for_each(|object| check_16_bits(object.id))?;
    let names = objects.iter().filter_map(|o| Some((o.id, numbering.class(o)?.name.clone())));
    let legend = Legend { is_of_classes: false, names: names.collect() };
    painted(annotations, Content::Labels(Some(&legend)), &|object| (object.id as u16).to_be_bytes())
}

/// Each pixel's class, counted from 1, and 0 where there is no object. The file names the classes.
pub(super) fn class_png(numbering: &Numbering, annotations: &Annotations) -> Result<Vec<u8>> {
    let classes = numbering.listed(annotations.objects().iter().any(|o| o.class.is_none()));
    let (names, colours): (_, Vec<_>) =
        classes.zip(1..).map(|((name, colour), label)| ((label, name.to_owned()), colour)).unzip();
    let (legend, palette) =
        (Legend { is_of_classes: true, names }, [vec![[0; 3]], colours].concat());
    if palette.len() <= MOST_INDICES {
        let content = Content::Indices(&legend, &palette);
        return painted(annotations, content, &|object| [numbering.of(object) as u8 + 1]);
    }
    check_16_bits(palette.len() as u32)?;
    let label = |object: &Object| (numbering.of(object) as u16 + 1).to_be_bytes();
    painted(annotations, Content::Labels(Some(&legend)), &label)
}

fn painted<const BYTES: usize>(
    annotations: &Annotations,
    content: Content,
    label: &dyn Fn(&Object) -> [u8; BYTES],
) -> Result<Vec<u8>> {
    let mut rows = vec![Vec::new(); annotations.size().1];
    for object in annotations.objects() {
        let label = label(object);
        object.mask.runs().iter().for_each(|run| rows[run.y as usize].push((run, label)));
    }
    png::encode(annotations.size(), content, &Metadata::default(), &mut |y, row| {
        rows[y].iter().for_each(|(run, label)| row.as_chunks_mut().0[run.columns()].fill(*label));
    })
}

fn check_16_bits(label: u32) -> Result<()> {
    if label > u16::MAX.into() {
        bail!(TooLarge, "{label} labels do not fit a 16-bit PNG: use the format npy");
    }
    Ok(())
}

/// The labels as a `.npy` file (version 1.0): `uint32`, of shape (height, width).
pub fn label_npy(labels: &LabelMap) -> Result<Vec<u8>> {
    // The magic string, the version and the length of the rest of a header of 128 bytes.
    const START: &[u8] = b"\x93NUMPY\x01\x00\x76\x00";
    let (width, height) = labels.size();
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let fields =
        format!("{{'descr': '{order}u4', 'fortran_order': False, 'shape': ({height}, {width})}}");
    let header = format!("{fields:117}\n");
    let parts = [START, header.as_bytes(), bytemuck::cast_slice(labels.labels())];

    let mut file = Vec::new();
    if file.try_reserve_exact(parts.iter().map(|part| part.len()).sum()).is_err() {
        bail!(OutOfMemory, "no memory for an array of {width}×{height} labels");
    }
    parts.iter().for_each(|part| file.extend_from_slice(part));
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorCode;

    #[test]
    fn a_label_png_holds_every_16_bit_label() {
        let labels = LabelMap::new(2, 2, vec![0, 1, 256, 65535]).unwrap();
        let image = image::load_from_memory(&label_png(&labels).unwrap()).unwrap();
        assert_eq!(**image.as_luma16().unwrap(), [0, 1, 256, 65535]);
    }

    #[test]
    fn labels_past_16_bits_are_an_error_in_a_png_but_fit_an_array() {
        let labels = LabelMap::new(1, 1, vec![65536]).unwrap();
        assert_eq!(label_png(&labels).unwrap_err().code(), ErrorCode::TooLarge);
        assert_eq!(label_npy(&labels).unwrap()[128..], 65536_u32.to_ne_bytes());
    }
}
