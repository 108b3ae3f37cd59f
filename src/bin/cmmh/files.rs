//! Reading inputs, and writing results so that nothing is lost.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use cmmh::raster::Plane;
use cmmh::{Model, Picture, Session};

use crate::{Error, Result};

/// Puts a file's path before an error.
pub fn at<E: Display>(path: &Path) -> impl Fn(E) -> Error {
    move |cause| format!("{}: {cause}", path.display()).into()
}

/// `FOLDER/STEM.SUFFIX`.
pub fn named_after(picture: &Path, folder: &Path, suffix: &str) -> PathBuf {
    let mut name = picture.file_stem().unwrap_or_default().to_owned();
    name.push(".");
    name.push(suffix);
    folder.join(name)
}

/// The file that a flag gives for a picture: `path` itself, or `STEM.png` in it if it is a folder.
pub fn companion(picture: &Path, path: &Path) -> PathBuf {
    if path.is_dir() { named_after(picture, path, "png") } else { path.to_owned() }
}

/// Writes files, but never over an input.
pub struct Writer {
    inputs: HashSet<PathBuf>,
}

impl Writer {
    pub fn sparing(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { inputs: inputs.into_iter().flat_map(fs::canonicalize).collect() }
    }

    /// Fails if `path` may not be written.
    pub fn check(&self, path: &Path) -> Result<()> {
        if path.canonicalize().is_ok_and(|real| self.inputs.contains(&real)) {
            return Err(format!("{} is an input, and is not overwritten", path.display()).into());
        }
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(format!("{} is in the way, and is not a file", path.display()).into());
        }
        Ok(())
    }

    /// The file is written under another name and then renamed, so it is whole or as it was.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.check(path)?;
        // Opened by hand, the file has the usual permissions and not a temporary file's.
        let mut file = tempfile::Builder::new()
            .prefix(".cmmh-")
            .make_in(folder_of(path), |temporary| fs::File::create_new(temporary))
            .map_err(at(path))?;
        file.as_file_mut().write_all(bytes).map_err(at(path))?;
        file.persist(path).map(drop).map_err(|failure| at(path)(failure.error))
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Makes a folder, and finds out before any work is done whether it can be written to.
pub fn prepare_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(at(folder))?;
    tempfile::tempfile_in(folder).map(drop).map_err(at(folder))
}

/// The caller's own contour maps.
#[derive(Args)]
pub struct ContourMaps {
    /// Use your own contours: a grey picture of the same size, white on contours; or a folder that
    /// has one, STEM.png, for each picture
    #[arg(long, value_name = "PATH", conflicts_with = "contours")]
    contour_map: Option<PathBuf>,
}

impl ContourMaps {
    pub fn are_given(&self) -> bool {
        self.contour_map.is_some()
    }

    pub fn file_of(&self, picture: &Path) -> Option<PathBuf> {
        Some(companion(picture, self.contour_map.as_ref()?))
    }

    /// A session on the picture that was read from `path`, with its contour map if it has one.
    pub fn session(
        &self,
        path: &Path,
        picture: Picture,
        model: Option<&Arc<Model>>,
    ) -> Result<Session> {
        let mut session = Session::new(picture);
        model.into_iter().for_each(|model| session.set_model(model.clone()));
        if let Some(file) = self.file_of(path) {
            let map = Plane::decode_levels(&fs::read(&file).map_err(at(&file))?);
            map.and_then(|map| session.supply_contours(map)).map_err(at(&file))?;
        }
        Ok(session)
    }
}

/// Whether a file is a PNG that this program wrote, and not somebody's labels of the same name.
pub fn is_own_result(file: &Path) -> bool {
    fs::read(file).is_ok_and(|bytes| cmmh::export::is_exported_png(&bytes))
}

/// The human labels of some pictures.
#[derive(Args)]
pub struct TruthFlags {
    /// The folder of human labels: STEM.png, STEM_N.png, STEM.labels.png or Berkeley's STEM.seg
    #[arg(long = "truth", value_name = "DIR")]
    pub folder: PathBuf,
    /// Leave the pixels that have this label out of the scores, such as Pascal VOC's 255
    #[arg(long, value_name = "VALUE")]
    pub ignore: Option<u32>,
}
