//! Kinds of TIFF that no encoder among our dependencies writes.

use ::tiff::tags::Tag;

use super::*;

type Tags<'a> = &'a [(Tag, &'a [u32])];

/// A little-endian TIFF of 2×1 grey pixels, but for what `tags` say, with `chunks` as its strips or
/// tiles. It has the same directory for each of its pages.
fn tiff_of(tags: Tags, chunks: &[&[u8]], pages: usize) -> Vec<u8> {
    let mut file = b"II*\0\0\0\0\0".to_vec();
    let mut append = |bytes: &[u8]| {
        file.extend(bytes);
        (file.len() - bytes.len()) as u32
    };
    let offsets = Vec::from_iter(chunks.iter().map(|chunk| append(chunk)));
    let lengths = Vec::from_iter(chunks.iter().map(|chunk| chunk.len() as u32));
    let is_tiled = tags.iter().any(|(tag, _)| *tag == Tag::TileWidth);
    let defaults: Tags = &[
        (Tag::ImageWidth, &[2]),
        (Tag::ImageLength, &[1]),
        (Tag::BitsPerSample, &[8]),
        (Tag::PhotometricInterpretation, &[1]),
        (if is_tiled { Tag::TileOffsets } else { Tag::StripOffsets }, &offsets),
        (if is_tiled { Tag::TileByteCounts } else { Tag::StripByteCounts }, &lengths),
    ];
    let all = defaults.iter().chain(tags).map(|(tag, values)| (tag.to_u16(), *values));
    let mut directory = Vec::new();
    let entries = std::collections::BTreeMap::from_iter(all);
    directory.extend((entries.len() as u16).to_le_bytes());
    for (tag, values) in entries {
        let value = if let [one] = values { *one } else { append(bytemuck::cast_slice(values)) };
        // Type 3 is a number of 16 bits, and type 4 one of 32.
        directory
            .extend([tag, if values.len() == 1 { 3 } else { 4 }].map(u16::to_le_bytes).concat());
        directory.extend([values.len() as u32, value].map(u32::to_le_bytes).concat());
    }
    let mut link = 4;
    for _ in 0..pages {
        let start = (file.len() as u32).to_le_bytes();
        file[link..link + 4].copy_from_slice(&start);
        file.extend(&directory);
        link = file.len();
        file.extend([0; 4]);
    }
    file
}

fn pixels(tags: Tags, strip: &[u8]) -> Vec<[u8; 4]> {
    Picture::decode(&tiff_of(tags, &[strip], 1)).unwrap().to_vec()
}

const PHOTOMETRIC: Tag = Tag::PhotometricInterpretation;
const BLACK_WHITE: [[u8; 4]; 2] = [[0, 0, 0, 255], [255; 4]];

#[test]
fn grey_opens_in_every_type_of_sample() {
    let typed = |bits, format, strip: &[u8]| {
        pixels(&[(Tag::BitsPerSample, &[bits]), (Tag::SampleFormat, &[format])], strip)
    };
    assert_eq!(typed(1, 1, &[0b0100_0000]), BLACK_WHITE);
    assert_eq!(typed(4, 1, &[0x0f]), BLACK_WHITE);
    assert_eq!(typed(16, 2, bytemuck::bytes_of(&[-200_i16, 600])), BLACK_WHITE);
    assert_eq!(typed(32, 1, bytemuck::bytes_of(&[0_u32, 1 << 20])), BLACK_WHITE);
    assert_eq!(typed(32, 3, bytemuck::bytes_of(&[0_f32, 1.0])), BLACK_WHITE);
    assert_eq!(typed(64, 3, bytemuck::bytes_of(&[-7_f64, 90.0])), BLACK_WHITE);
    assert_eq!(pixels(&[(PHOTOMETRIC, &[0])], &[255, 0]), BLACK_WHITE);
}

#[test]
fn every_kind_of_colour_becomes_rgb() {
    let map = [0, 0, 0, 0xffff, 0, 0x8080, 0, 0, 0, 0, 0, 0];
    let palette: Tags = &[(PHOTOMETRIC, &[3]), (Tag::BitsPerSample, &[2]), (Tag::ColorMap, &map)];
    assert_eq!(pixels(palette, &[0b1101_0000]), [[255, 0, 0, 255], [0, 128, 0, 255]]);
    let inks: Tags = &[(PHOTOMETRIC, &[5]), (Tag::SamplesPerPixel, &[4])];
    assert_eq!(pixels(inks, &[0, 0, 0, 255, 0, 0, 0, 0]), BLACK_WHITE);
    let luma: Tags =
        &[(PHOTOMETRIC, &[6]), (Tag::SamplesPerPixel, &[3]), (Tag::ChromaSubsampling, &[1, 1])];
    assert_eq!(pixels(luma, &[76, 85, 255, 255, 128, 128]), [[254, 0, 0, 255], [255; 4]]);
    let two: Tags = &[(Tag::SamplesPerPixel, &[2]), (Tag::ExtraSamples, &[0])];
    assert_eq!(pixels(two, &[9, 0, 0, 9]), [[9, 0, 9, 255], [0, 9, 0, 255]]);
}

#[test]
fn premultiplied_colours_are_restored() {
    let tags: Tags =
        &[(PHOTOMETRIC, &[2]), (Tag::SamplesPerPixel, &[4]), (Tag::ExtraSamples, &[1])];
    assert_eq!(pixels(tags, &[51, 10, 0, 51, 0, 0, 0, 0]), [[255, 50, 0, 51], [0; 4]]);
}

#[test]
fn tiled_planes_that_overhang_the_picture_are_put_together() {
    let tags: Tags = &[
        (PHOTOMETRIC, &[2]),
        (Tag::SamplesPerPixel, &[3]),
        (Tag::PlanarConfiguration, &[2]),
        (Tag::TileWidth, &[16]),
        (Tag::TileLength, &[16]),
    ];
    let picture = Picture::decode(&tiff_of(tags, &[&[1; 256], &[2; 256], &[3; 256]], 1)).unwrap();
    assert_eq!(**picture, [[1, 2, 3, 255]; 2]);
}

#[test]
fn pages_and_bands_that_are_left_out_are_noted() {
    let tags: Tags = &[
        (PHOTOMETRIC, &[2]),
        (Tag::SamplesPerPixel, &[4]),
        (Tag::ExtraSamples, &[0]),
        (Tag::Predictor, &[2]),
    ];
    let picture = Picture::decode(&tiff_of(tags, &[&[1, 2, 3, 0, 10, 10, 10, 0]], 3)).unwrap();
    assert_eq!(**picture, [[1, 2, 3, 255], [11, 12, 13, 255]]);
    let notes = &picture.metadata().notes;
    assert!(notes[0].contains("3 pages") && notes[1].contains("4 bands"), "{notes:?}");
}

#[test]
fn a_kind_that_cannot_be_read_is_named_with_what_to_do() {
    let cases: [(Tags, _); 5] = [
        (&[(Tag::Compression, &[50_000])], "Zstandard"),
        (&[(Tag::Unknown(50_706), &[1])], "raw data"),
        (&[(Tag::NewSubfileType, &[1])], "thumbnail"),
        (&[(PHOTOMETRIC, &[8])], "Lab"),
        (&[(Tag::BitsPerSample, &[12])], "12-bit"),
    ];
    for (tags, kind) in cases {
        let (code, message) = refusal(&tiff_of(tags, &[&[0; 6]], 1));
        assert_eq!(code, ErrorCode::UnsupportedFormat);
        assert!(message.contains(kind) && message.contains("save it as"), "{message}");
    }
}

#[test]
fn a_bigtiff_opens() {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = ::tiff::encoder::TiffEncoder::new_big(&mut bytes).unwrap();
    encoder.write_image::<::tiff::encoder::colortype::RGB8>(37, 21, &scene()).unwrap();
    assert_shows(&Picture::decode(bytes.get_ref()).unwrap(), scene());
}

#[test]
fn no_damage_to_a_tiff_causes_a_panic() {
    let tags: Tags =
        &[(Tag::SamplesPerPixel, &[2]), (Tag::TileWidth, &[16]), (Tag::TileLength, &[1])];
    let sound = tiff_of(tags, &[&[7; 32]], 2);
    let (mut random, mut opened) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let mut bytes = sound.clone();
        for _ in 0..3 {
            bytes[random.usize(40..sound.len())] =
                if random.bool() { random.u8(..9) } else { random.u8(..) };
        }
        let is_small =
            Picture::dimensions(&bytes).is_ok_and(|(width, height)| width * height < 9999);
        opened += usize::from(is_small && Picture::decode(&bytes).is_ok());
    }
    assert!((100..19_000).contains(&opened), "{opened} opened");
}
