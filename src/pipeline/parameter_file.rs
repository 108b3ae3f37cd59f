//! The file in which options are kept and passed on.

use serde_json::Value;

use super::Options;
use crate::error::{Error, ErrorCode, Result, bail};

const FORMAT: &str = "cmmh-parameters";
const VERSION: u32 = 1;

impl Options {
    /// A parameter file, as JSON. It holds every option, so that a later release whose presets
    /// differ still reads the same settings from it.
    pub fn to_parameter_file(&self) -> String {
        let mut lines = vec![format!("    \"preset\": \"{}\"", self.preset())];
        for spec in Self::specs() {
            lines.push(format!(
                "    \"{}\": {}",
                spec.name,
                self.get(spec.name).unwrap_or_default()
            ));
        }
        let (head, lines) = (format!("\"format\": \"{FORMAT}\""), lines.join(",\n"));
        format!("{{\n  {head},\n  \"version\": {VERSION},\n  \"options\": {{\n{lines}\n  }}\n}}\n")
    }

    /// Reads a parameter file. An option that it leaves out has its preset's value. An unknown key
    /// or a value out of range is an error that names it.
    pub fn from_parameter_file(bytes: &[u8]) -> Result<Self> {
        let refusal = |cause: &dyn std::fmt::Display| {
            Error::new(ErrorCode::BadFile, format!("the parameter file is not UTF-8 JSON: {cause}"))
        };
        let text = crate::text::text_of(bytes).map_err(|cause| refusal(&cause))?;
        let file: Value =
            serde_json::from_slice(text.as_bytes()).map_err(|cause| refusal(&cause))?;
        let Some(fields) = file.as_object().filter(|_| file["format"] == FORMAT) else {
            bail!(BadFile, "this is not a parameter file: its `format` is not \"{FORMAT}\"");
        };
        if file["version"].as_f64() != Some(VERSION.into()) {
            let found = &file["version"];
            bail!(
                BadFile,
                "the parameter file's `version` is {found}; this release reads {VERSION}"
            );
        }
        let is_known = |key: &str| matches!(key, "format" | "version" | "options");
        if let Some(key) = fields.keys().find(|key| !is_known(key)) {
            bail!(BadOption, "unknown key `{key}` in the parameter file");
        }
        let Some(options) = file["options"].as_object() else {
            bail!(BadFile, "the parameter file has no object `options`");
        };
        Self::from_json(options)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::Preset;

    const VERSION_1: &str = include_str!("../../tests/fixtures/parameters-v1.json");

    #[test]
    fn version_1_opens_however_it_was_saved() {
        let windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
        for text in [VERSION_1, &windows, &VERSION_1.replace(": 1,", ": 1.0,")] {
            let options = Options::from_parameter_file(text.as_bytes()).unwrap();
            assert_eq!(options.preset(), Preset::Felzenszwalb);
            let values = ["sigma", "k", "minSize"].map(|name| options.get(name).unwrap().as_f64());
            assert_eq!(values, [1.15, 940.0, 104.0].map(Some));
        }
    }

    #[test]
    fn every_preset_comes_back_as_it_was_written() {
        for &preset in Preset::ALL {
            let mut options = Options::new(preset);
            options.set("sigma", 0.1 + 0.2).unwrap();
            let file = options.to_parameter_file();
            assert_eq!(Options::from_parameter_file(file.as_bytes()).unwrap(), options);
        }
    }

    #[test]
    fn a_fault_is_named() {
        for (from, to, named) in [
            ("\"sigma\"", "\"sigam\"", "`sigam`"),
            ("1.15", "-1", "`sigma`"),
            ("940", "\"940\"", "`k`"),
            ("felzenszwalb", "slic", "slic"),
            ("\"version\": 1", "\"version\": 1, \"colour\": 2", "`colour`"),
            ("\"version\": 1", "\"version\": 2", "`version` is 2"),
            ("cmmh-parameters", "cmmh-work", "not a parameter file"),
            ("1.15", "1,15", "line 6"),
        ] {
            let file = VERSION_1.replace(from, to);
            let error = Options::from_parameter_file(file.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(named), "{error}");
        }
    }
}
