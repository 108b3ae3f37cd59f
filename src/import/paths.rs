//! What a file's name and folders say of it. Letter case never matters.

/// Endings of a label file's stem that are not part of its picture's.
const SUFFIXES: [&str; 6] = [".labels", ".classes", ".mask", "_mask", "_masks", ".objects"];

const CLASS_FOLDERS: [&str; 3] = ["classes", "segmentationclass", "segmentationclasspng"];
const LABEL_FOLDERS: [&str; 6] =
    ["masks", "labels", "annotations", "segmentationobject", "segmentationobjectpng", "instances"];

/// What a file among annotations is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A picture, and not its labels.
    Picture,
    /// A COCO file.
    Coco,
    /// One picture's YOLO labels.
    Yolo,
    /// A label PNG.
    LabelMap,
    /// A list of classes: `classes.txt`, `obj.names`, `labelmap.txt` or a YAML file.
    ClassNames,
    /// None of these.
    Other,
}

impl Role {
    /// That of a file that was given as annotations.
    pub fn of(path: &str) -> Self {
        let path = Path::new(path);
        match (path.stem(), path.extension()) {
            (_, "json") => Self::Coco,
            ("classes" | "class_names" | "labels" | "labelmap", "txt")
            | (_, "names" | "yaml" | "yml") => Self::ClassNames,
            (_, "txt") => Self::Yolo,
            (_, "png") => Self::LabelMap,
            (_, "jpg" | "jpeg" | "webp" | "gif" | "bmp" | "tif" | "tiff" | "avif") => Self::Picture,
            _ => Self::Other,
        }
    }

    /// That of a file in a data set, where a PNG may be a picture, and other files lie about.
    pub fn in_data_set(path: &str) -> Self {
        let (role, path) = (Self::of(path), Path::new(path));
        let is_labels = path.is_in(&LABEL_FOLDERS)
            || path.is_of_classes()
            || path.picture_stems().nth(1).is_some();
        let is_list = ["train", "val", "valid", "test"].contains(&path.stem()) && !is_labels;
        let is_note = path.stem().starts_with("readme") || path.stem().starts_with("licen");
        match role {
            _ if path.name().starts_with('.') || path.is_in(&["__macosx", "imagesets"]) => {
                Self::Other
            }
            Self::LabelMap if path.folder() == "images" || !is_labels => Self::Picture,
            Self::Yolo if is_list || is_note => Self::Other,
            role => role,
        }
    }
}

/// A path in lower case, with `/` between its parts.
pub struct Path(String);

impl Path {
    pub fn new(path: &str) -> Self {
        Self(path.trim().to_lowercase().replace('\\', "/"))
    }

    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |parts| parts.0)
    }

    pub fn extension(&self) -> &str {
        self.name().rsplit_once('.').map_or("", |parts| parts.1)
    }

    /// Innermost first.
    fn folders(&self) -> impl Iterator<Item = &str> {
        self.0.rsplit('/').skip(1)
    }

    fn folder(&self) -> &str {
        self.folders().next().unwrap_or_default()
    }

    /// Whether it lies in such a folder, or in a subset's folder in that.
    fn is_in(&self, folders: &[&str]) -> bool {
        self.folders().take(2).any(|folder| folders.contains(&folder))
    }

    /// How many of its folders the other has too.
    pub fn likeness(&self, other: &Self) -> usize {
        self.folders().filter(|&own| other.folders().any(|folder| folder == own)).count()
    }

    /// The stems that its picture may have, the likeliest first.
    pub fn picture_stems(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(self.stem()), |stem| {
            SUFFIXES.iter().find_map(|suffix| stem.strip_suffix(suffix))
        })
    }

    /// Whether it is named as a map of classes, and not of objects.
    pub fn is_of_classes(&self) -> bool {
        self.is_in(&CLASS_FOLDERS) || self.stem().ends_with(".classes")
    }

    /// Whether it is named as a map of objects.
    pub fn is_of_objects(&self) -> bool {
        self.is_in(&LABEL_FOLDERS[3..]) || self.stem().ends_with(".labels")
    }
}
