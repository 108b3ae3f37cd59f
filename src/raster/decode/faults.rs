//! Errors that tell a user what is wrong with a picture file.

use std::fmt::Display;
use std::io;

use image::{ImageError, ImageFormat};

use crate::error::{Error, ErrorCode};

/// Says what the bytes are, when they are in no format that we decode.
///
/// The package offers a file to the browser only after `UnsupportedFormat`, so what is surely no
/// picture gets `BadFile`.
pub(super) fn unknown_format(bytes: &[u8]) -> Error {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_ascii_lowercase();
    let position = |tags: &[&str]| tags.iter().filter_map(|tag| start.find(tag)).min();
    let svg = position(&["<svg"]);
    let html = position(&["<!doctype html", "<html", "<head", "<body", "<title"]);
    if bytes.is_empty() {
        return Error::new(ErrorCode::BadFile, "the file is empty");
    }
    if html.is_some_and(|html| svg.is_none_or(|svg| html < svg)) {
        let message = "the file is a web page (HTML), not a picture: its download may have failed";
        return Error::new(ErrorCode::BadFile, message);
    }
    let kind = match bytes.get(4..12) {
        Some(b"ftypavif" | b"ftypavis") => "an AVIF picture",
        Some(b"ftypheic" | b"ftypheix" | b"ftypmif1") => "a HEIC picture",
        _ if svg.is_some() => "an SVG drawing",
        _ if bytes.starts_with(b"%PDF") => "a PDF document",
        _ => "in an unknown format",
    };
    let message = format!("the file is {kind}, not a JPEG, PNG, WebP, GIF, TIFF or BMP picture");
    Error::new(ErrorCode::UnsupportedFormat, message)
}

pub(super) fn from_image(format: ImageFormat, error: &ImageError) -> Error {
    match error {
        ImageError::IoError(io) if io.kind() == io::ErrorKind::UnexpectedEof => cut_short(format),
        ImageError::Unsupported(_) => unsupported(format, error),
        ImageError::Limits(_) => {
            let message = format!("the {} file is too large to decode: {error}", name(format));
            Error::new(ErrorCode::TooLarge, message)
        }
        _ => damaged(format, error),
    }
}

pub(super) fn cut_short(format: ImageFormat) -> Error {
    let message =
        format!("the {} file is cut short: it ends before its picture does", name(format));
    Error::new(ErrorCode::BadFile, message)
}

pub(super) fn damaged(format: ImageFormat, cause: &dyn Display) -> Error {
    let message = format!("the {} file is damaged or cut short: {cause}", name(format));
    Error::new(ErrorCode::BadFile, message.trim_end())
}

pub(super) fn unsupported(format: ImageFormat, cause: &dyn Display) -> Error {
    let message = format!("this kind of {} file cannot be read: {cause}", name(format));
    Error::new(ErrorCode::UnsupportedFormat, message.trim_end())
}

fn name(format: ImageFormat) -> String {
    format.to_mime_type().trim_start_matches("image/").to_ascii_uppercase()
}
