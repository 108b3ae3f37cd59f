//! The command, run as users run it.

mod eval;
mod segment;
mod tune;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use cmmh::LabelMap;
use cmmh::tuning::Scene;
use image::{Luma, Rgb};

/// A scratch folder to run the command in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The path of a file, whose folder now exists.
    fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn labels(&self, name: &str) -> LabelMap {
        LabelMap::decode(&self.read(name)).unwrap()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A 60×40 picture: red left of column `cut`, and blue from there on.
    fn halves(&self, name: &str, cut: u32) {
        let colour = |x, _| Rgb(if x < cut { [200_u8, 40, 40] } else { [30, 60, 210] });
        image::ImageBuffer::from_fn(60, 40, colour).save(self.path(name)).unwrap();
    }

    /// A 60×40 grey PNG of `level(x)`.
    fn columns(&self, name: &str, level: impl Fn(u32) -> u8) {
        image::ImageBuffer::from_fn(60, 40, |x, _| Luma([level(x)])).save(self.path(name)).unwrap();
    }

    /// `0.png`, `1.png`… with their labels in `truth/`.
    fn scenes(&self, count: u32) {
        for seed in 0..count {
            let (picture, labels) = Scene::Cells.generate(seed).unwrap();
            let path = self.path(&format!("{seed}.png"));
            image::save_buffer(path, picture.rgba(), 240, 180, image::ColorType::Rgba8).unwrap();
            self.write(&format!("truth/{seed}.png"), cmmh::export::label_png(&labels).unwrap());
        }
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cmmh"));
        command.current_dir(self.0.path()).args(line.split(' '));
        command
    }

    /// Standard output and standard error.
    #[track_caller]
    fn run(&self, line: &str, should_succeed: bool) -> [String; 2] {
        let output = self.command(line).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
        assert_eq!(output.status.success(), should_succeed, "{line}\n{errors}");
        assert!(!errors.contains("panicked"), "{errors}");
        [out, errors]
    }

    #[track_caller]
    fn succeeds(&self, line: &str) -> String {
        let [out, _] = self.run(line, true);
        out
    }

    /// Checks that the command fails and says each of `phrases`. Gives its standard output.
    #[track_caller]
    fn fails(&self, line: &str, phrases: &[&str]) -> String {
        let [out, errors] = self.run(line, false);
        for phrase in phrases {
            assert!(errors.contains(phrase), "no {phrase:?} in: {errors}");
        }
        out
    }
}
