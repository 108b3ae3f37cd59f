//! Annotations and ZIPs that are read into a workspace. www/lib/editing.ts documents them.

use std::io::{self, Read, Seek, SeekFrom};

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::arrays::Uint8Array;
use super::convert::typed;
use super::editing::WasmWorkspace;
use super::runtime::work;
use crate::Result;
use crate::import::{ImportReport, Role, Unpacker};

#[wasm_bindgen]
impl WasmWorkspace {
    /// Each of `files` has the path at the same place in `paths`, and so each of `pictures` in
    /// `picture_paths`.
    #[wasm_bindgen(js_name = importFiles)]
    pub fn import_files(
        &mut self,
        paths: Vec<String>,
        files: Vec<js_sys::Uint8Array>,
        pictures: &[u32],
        picture_paths: Vec<String>,
    ) -> Result<Ts<ImportReport>> {
        let contents = Vec::from_iter(files.iter().map(js_sys::Uint8Array::to_vec));
        let files =
            Vec::from_iter(paths.iter().zip(&contents).map(|(path, file)| (&**path, &**file)));
        let pictures =
            Vec::from_iter(pictures.iter().zip(&picture_paths).map(|(&id, p)| (id, &**p)));
        typed(&work(|_| self.workspace.import(&files, &pictures))?)
    }
}

/// Reads bytes that stay outside wasm memory, which would never shrink again.
struct Outside {
    bytes: js_sys::Uint8Array,
    at: u64,
}

impl Read for Outside {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let within = |at: u64| at.min(self.bytes.length().into()) as u32;
        let end = self.at.saturating_add(buffer.len() as u64);
        let part = self.bytes.subarray(within(self.at), within(end));
        part.copy_to(&mut buffer[..part.length() as usize]);
        self.at += u64::from(part.length());
        Ok(part.length() as usize)
    }
}

impl Seek for Outside {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::Current(offset) => self.at.checked_add_signed(offset),
            SeekFrom::End(offset) => u64::from(self.bytes.length()).checked_add_signed(offset),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}

/// A picture or a file of annotations from a ZIP.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Unpacked {
    path: String,
    is_picture: bool,
    bytes: Uint8Array,
}

/// A ZIP that is being read.
#[wasm_bindgen]
pub struct WasmUnpacker(Unpacker<Outside>);

#[wasm_bindgen]
impl WasmUnpacker {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: js_sys::Uint8Array) -> Result<Self> {
        Unpacker::new(Outside { bytes, at: 0 }).map(Self)
    }

    #[wasm_bindgen(js_name = nextFile)]
    pub fn next_file(&mut self) -> Result<Option<Ts<Unpacked>>> {
        let describe = |(path, role, bytes): (_, _, Vec<u8>)| {
            typed(&Unpacked {
                path,
                is_picture: role == Role::Picture,
                bytes: Uint8Array::of(&bytes),
            })
        };
        self.0.next().map(|file| describe(file?)).transpose()
    }
}
