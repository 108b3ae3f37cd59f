use std::io::Cursor;

use image::codecs::gif::GifEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::webp::WebPEncoder;
use image::{DynamicImage, ExtendedColorType, Frame, ImageEncoder, Rgb, RgbImage, Rgba, RgbaImage};

use super::*;

mod deep;
mod tiffs;

const FORMATS: [ImageFormat; 6] = [
    ImageFormat::Png,
    ImageFormat::Jpeg,
    ImageFormat::WebP,
    ImageFormat::Gif,
    ImageFormat::Tiff,
    ImageFormat::Bmp,
];

fn scene() -> RgbImage {
    RgbImage::from_fn(37, 21, |x, y| Rgb([(x / 3 * 20) as u8, (y / 2 * 24) as u8, 90]))
}

fn file(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn jpeg(
    samples: &[u8],
    colour: jpeg_encoder::ColorType,
    configure: impl Fn(&mut jpeg_encoder::Encoder<&mut Vec<u8>>),
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, 95);
    configure(&mut encoder);
    encoder.encode(samples, 37, 21, colour).unwrap();
    bytes
}

fn progressive_jpeg() -> Vec<u8> {
    jpeg(&scene(), jpeg_encoder::ColorType::Rgb, |encoder| encoder.set_progressive(true))
}

fn exif(orientation: u8) -> Vec<u8> {
    [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".as_slice(), &[orientation], &[0; 7]].concat()
}

#[track_caller]
fn assert_shows(picture: &Picture, expected: impl Into<DynamicImage>) {
    let expected = expected.into().into_rgba8();
    assert_eq!(picture.size(), (expected.width() as usize, expected.height() as usize));
    let differences = picture.rgba().iter().zip(expected.iter()).map(|(a, b)| a.abs_diff(*b));
    assert!(differences.max() <= Some(16));
}

fn refusal(bytes: &[u8]) -> (ErrorCode, String) {
    let error = Picture::decode(bytes).map(|picture| picture.size()).unwrap_err();
    (error.code(), error.to_string())
}

#[test]
fn every_format_opens_by_its_content() {
    for format in FORMATS {
        assert_shows(&Picture::decode(&file(scene(), format)).unwrap(), scene());
    }
    assert_shows(&Picture::decode(&progressive_jpeg()).unwrap(), scene());
}

#[test]
fn each_exif_orientation_is_applied_exactly_once() {
    for orientation in 1..=8 {
        let mut expected = DynamicImage::from(scene());
        expected.apply_orientation(Orientation::from_exif(orientation).unwrap());
        let jpeg = jpeg(&scene(), jpeg_encoder::ColorType::Rgb, |encoder| {
            encoder.add_app_segment(1, [b"Exif\0\0", &exif(orientation)[..]].concat()).unwrap();
        });
        let mut webp = Vec::new();
        let mut encoder = WebPEncoder::new_lossless(&mut webp);
        encoder.set_exif_metadata(exif(orientation)).unwrap();
        encoder.write_image(&scene(), 37, 21, ExtendedColorType::Rgb8).unwrap();

        for bytes in [jpeg, webp] {
            let picture = Picture::decode(&bytes).unwrap();
            assert_shows(&picture, expected.clone());
            assert_eq!(Picture::dimensions(&bytes).unwrap(), picture.size());
        }
    }
}

#[test]
fn a_cmyk_jpeg_is_not_a_negative() {
    let inks: Vec<u8> =
        scene().pixels().flat_map(|&Rgb([r, g, b])| [255 - r, 255 - g, 255 - b, 0]).collect();
    for colour in [jpeg_encoder::ColorType::Cmyk, jpeg_encoder::ColorType::CmykAsYcck] {
        assert_shows(&Picture::decode(&jpeg(&inks, colour, |_| ())).unwrap(), scene());
    }
}

#[test]
fn transparency_is_kept() {
    let image = RgbaImage::from_raw(2, 1, vec![9, 8, 7, 255, 0, 0, 0, 0]).unwrap();
    for format in [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Tiff] {
        assert_eq!(Picture::decode(&file(image.clone(), format)).unwrap().rgba(), &*image);
    }
}

#[test]
fn an_animation_gives_its_first_frame() {
    let frames = [[200, 0, 0, 255], [0, 0, 200, 255]].map(|c| RgbaImage::from_pixel(4, 3, Rgba(c)));
    let mut gif = Vec::new();
    GifEncoder::new(&mut gif).encode_frames(frames.clone().map(Frame::new)).unwrap();

    let chunk =
        |name: &[u8], data: &[u8]| [name, &(data.len() as u32).to_le_bytes(), data].concat();
    let size = [3, 0, 0, 2, 0, 0];
    let mut body = b"WEBP".to_vec();
    body.extend(chunk(b"VP8X", &[&[0x12, 0, 0, 0], &size[..]].concat()));
    body.extend(chunk(b"ANIM", &[0; 6]));
    for frame in &frames {
        let still = file(frame.clone(), ImageFormat::WebP);
        body.extend(chunk(b"ANMF", &[&[0; 6], &size[..], &[9, 0, 0, 2], &still[12..]].concat()));
    }

    for bytes in [gif, chunk(b"RIFF", &body)] {
        assert_eq!(Picture::decode(&bytes).unwrap().rgba(), &*frames[0]);
    }
}

#[test]
fn a_file_cut_anywhere_is_an_error_unless_every_pixel_is_there() {
    let files = FORMATS.map(|format| file(scene(), format));
    for (kind, bytes) in files.into_iter().chain([progressive_jpeg()]).enumerate() {
        let whole = Picture::decode(&bytes).unwrap();
        for length in 12..bytes.len() {
            match Picture::decode(&bytes[..length]) {
                Ok(picture) => assert!(picture == whole, "file {kind} cut to {length} bytes"),
                Err(error) => {
                    assert_eq!(error.code(), ErrorCode::BadFile, "{error}");
                    assert!(error.to_string().contains("cut short"), "{error}");
                }
            }
        }
    }
}

#[test]
fn a_jpeg_opens_with_a_video_after_it_as_phones_save_them() {
    let bytes = file(scene(), ImageFormat::Jpeg);
    let whole = Picture::decode(&bytes).unwrap();
    assert!(Picture::decode(&[&bytes[..], b"\0\0\0\x18ftypmp42"].concat()).unwrap() == whole);
}

#[test]
fn a_jpeg_needs_all_its_pixels_and_not_its_end_marker() {
    for bytes in [file(scene(), ImageFormat::Jpeg), progressive_jpeg()] {
        let (whole, unended) = (Picture::decode(&bytes).unwrap(), bytes.len() - 2);
        assert!(Picture::decode(&bytes[..unended]).unwrap() == whole);
        for length in bytes.len() * 3 / 4..unended {
            match Picture::decode(&[&bytes[..length], &[0xff, 0xd9]].concat()) {
                Ok(picture) => assert_shows(&picture, scene()),
                Err(error) => assert!(error.to_string().contains("cut short"), "{error}"),
            }
        }
    }
}

#[test]
fn the_first_of_two_exif_segments_counts() {
    let bytes = jpeg(&scene(), jpeg_encoder::ColorType::Rgb, |encoder| {
        for orientation in [6, 1] {
            encoder.add_app_segment(1, [b"Exif\0\0", &exif(orientation)[..]].concat()).unwrap();
        }
    });
    assert_eq!(Picture::decode(&bytes).unwrap().size(), (21, 37));
}

#[test]
fn the_resolution_is_turned_upright_and_reaches_each_exported_picture() {
    use crate::export::{Export, Format};

    let bytes = jpeg(&scene(), jpeg_encoder::ColorType::Rgb, |encoder| {
        encoder.set_density(jpeg_encoder::PixelDensity {
            density: (300, 150),
            unit: jpeg_encoder::PixelDensityUnit::Inches,
        });
        encoder.add_app_segment(1, [b"Exif\0\0", &exif(6)[..]].concat()).unwrap();
    });
    let picture = &Picture::decode(&bytes).unwrap();
    let labels = &picture.map(|_| 1).into();
    let selection = Some(&crate::editing::Mask::from_plane(&picture.map(|_| true)));
    for format in [Format::Mean, Format::Outlines, Format::Mask, Format::Cutout] {
        let png = Export { picture, labels, name: "", selection, crop: false }.encode(format);
        assert_eq!(Metadata::decode(&png.unwrap()).unwrap().resolution, Some([5906, 11_811]));
    }
}

#[test]
fn what_is_no_picture_is_named() {
    let cases: [(&[u8], _, _); 6] = [
        (b"", ErrorCode::BadFile, "empty"),
        (b"\n<!DOCTYPE html><title>404</title><svg/>", ErrorCode::BadFile, "web page"),
        (b"<?xml version='1.0'?><svg><title>a</title></svg>", ErrorCode::UnsupportedFormat, "SVG"),
        (b"\0\0\0\x1cftypavif\0\0\0\0", ErrorCode::UnsupportedFormat, "AVIF"),
        (b"\0\0\0\x18ftypheic\0\0\0\0", ErrorCode::UnsupportedFormat, "HEIC"),
        (b"hello", ErrorCode::UnsupportedFormat, "unknown format"),
    ];
    for (bytes, code, cause) in cases {
        let (found, message) = refusal(bytes);
        assert!(found == code && message.contains(cause), "{found:?}: {message}");
    }
}

#[test]
fn a_size_past_the_limit_is_refused_from_the_header() {
    let mut png = Vec::new();
    let mut writer = png::Encoder::new(&mut png, 60_000, 60_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0]).unwrap();
    drop(writer);
    let mut jpeg = file(scene(), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&60_000_u16.to_be_bytes().repeat(2));
    let mut gif = file(scene(), ImageFormat::Gif);
    gif[6..10].copy_from_slice(&60_000_u16.to_le_bytes().repeat(2));
    let mut bmp = file(scene(), ImageFormat::Bmp);
    bmp[18..26].copy_from_slice(&60_000_u32.to_le_bytes().repeat(2));

    for bytes in [png, jpeg, gif, bmp] {
        let (code, message) = refusal(&bytes);
        assert!(code == ErrorCode::TooLarge && message.contains("60000×60000"), "{message}");
    }
}

#[test]
fn running_out_of_memory_is_an_error() {
    let error = zeroed::<u8>(std::hint::black_box(isize::MAX as usize)).map(|v| v[0]).unwrap_err();
    assert_eq!(error.code(), ErrorCode::OutOfMemory);
}

#[test]
fn only_an_rgb_profile_is_kept() {
    for (space, kept) in [(b"RGB ", true), (b"CMYK", false)] {
        let profile = [&[0; 16], &space[..], &[0; 108]].concat();
        let mut png = Vec::new();
        let mut encoder = PngEncoder::new(&mut png);
        encoder.set_icc_profile(profile.clone()).unwrap();
        encoder.write_image(&scene(), 37, 21, ExtendedColorType::Rgb8).unwrap();
        assert_eq!(Picture::decode(&png).unwrap().profile(), kept.then_some(&profile[..]));
    }
}
