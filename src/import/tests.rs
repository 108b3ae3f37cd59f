use std::io::Cursor;

use super::*;
use crate::ErrorCode;
use crate::editing::testing::{drawn, numbered, random_mask};
use crate::editing::{Mask, Mode};
use crate::export::{self, Archive, Format, Layout, label_png};

fn with_pictures(names: &[&str], size: (usize, usize)) -> Workspace {
    let mut work = Workspace::default();
    names.iter().for_each(|name| _ = work.add_picture(name, size).unwrap());
    work
}

/// The class and the pixels of each of a picture's objects.
fn objects(work: &Workspace, picture: u32) -> Vec<(String, Mask)> {
    let name = |class: Option<u32>| class.map_or("", |id| &work.class(id).unwrap().name).to_owned();
    let objects = work.annotations(picture).unwrap().objects().iter();
    objects.map(|object| (name(object.class), Mask::clone(&object.mask))).collect()
}

fn imported(files: &[(&str, &[u8])]) -> Result<Vec<(String, Mask)>> {
    let mut work = with_pictures(&["Cat.jpg"], (4, 2));
    assert_eq!(work.import(files, &[])?.unmatched, [""; 0]);
    Ok(objects(&work, 1))
}

fn one(class: &str, rows: [&str; 2]) -> (String, Mask) {
    (class.to_owned(), drawn(&rows))
}

fn coco(annotation: &str) -> Vec<u8> {
    format!(
        r#"{{"images": [{{"id": 9, "file_name": "C:\\photos\\CAT.JPG", "width": 4, "height": 2}}],
            "categories": [{{"id": 0, "name": "cat"}}],
            "annotations": [{{"id": 900100, "image_id": "9", "category_id": 0, {annotation}}}]}}"#
    )
    .into_bytes()
}

/// Two pictures of one stem, with objects that do not overlap. Some have holes and many pieces.
fn random_work(random: &mut fastrand::Rng) -> Workspace {
    let size = (random.usize(1..30), random.usize(1..30));
    let mut work = with_pictures(&["a.png", "b.jpg"], size);
    let classes = ["unused", "=é: \"1\"", "#2"].map(|name| work.add_class(name).ok());
    for picture in [1, 2] {
        let mut taken = Mask::empty(size);
        for class in [classes[2], None, classes[1], classes[2]] {
            let mask = random_mask(random, size).without(&taken);
            taken = taken.union(&mask);
            work.paint(picture, mask, Mode::Replace).unwrap();
            if let (Ok(id), 0) = (work.keep(picture, class), random.u8(..4)) {
                work.remove_object(id).unwrap();
            }
        }
    }
    work
}

#[test]
fn exporting_what_was_imported_gives_the_same_file() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let work = random_work(&mut random);
        for format in [Format::Coco, Format::CocoRle, Format::Labels, Format::Classes] {
            let file = export::objects(&work, 1, format).unwrap();
            let mut again = with_pictures(&["a.png"], work.annotations(1).unwrap().size());
            again.import(&[(&format.objects_name("a"), &file)], &[]).unwrap();
            assert!(export::objects(&again, 1, format).unwrap() == file, "{format}");
            assert!(format == Format::Classes || objects(&again, 1) == objects(&work, 1));
        }
    }
}

#[test]
fn every_layout_of_our_zip_comes_back_and_doubles_nothing() {
    let mut random = fastrand::Rng::with_seed(2);
    for layout in [Layout::Coco, Layout::CocoRle, Layout::Yolo, Layout::Classes].repeat(10) {
        let work = random_work(&mut random);
        let mut archive = Archive::with_layout(Vec::new(), work.classes(), layout);
        work.all_annotations().for_each(|one| archive.add(one, b"a picture").unwrap());
        let zip = Unpacker::new(Cursor::new(archive.finish().unwrap())).unwrap();
        let (pictures, files): (Vec<_>, Vec<_>) =
            zip.map(Result::unwrap).partition(|file| file.1 == Role::Picture);
        assert_eq!(pictures.len(), 2);

        let files = Vec::from_iter(files.iter().map(|file| (&*file.0, &*file.2)));
        let mut again = with_pictures(&["a.png", "b.jpg"], work.annotations(1).unwrap().size());
        assert_eq!(again.import(&files, &[]).unwrap().unmatched, [""; 0]);
        for picture in [1, 2] {
            let classes = |work| export::objects(work, picture, Format::Classes).unwrap();
            assert!(classes(&again) == classes(&work), "{layout}");
            assert!(
                layout == Layout::Classes || objects(&again, picture) == objects(&work, picture)
            );
        }
        assert_eq!(again.import(&files, &[]).unwrap().objects, 0);
    }
}

#[test]
fn every_form_of_a_coco_mask_gives_the_same_pixels() {
    for annotation in [
        r#""segmentation": [[1, 0, 2, 0, 2, 2, 1, 2], [2, 0, 3.2, 0, 3.2, 2, 2, 2]]"#,
        r#""segmentation": {"size": [2, 4], "counts": [2, 4, 2]}"#,
        r#""segmentation": {"size": [2, 4], "counts": "242"}"#,
        r#""segmentation": [], "bbox": [1, 0, 2, 2]"#,
    ] {
        let windows = [b"\xef\xbb\xbf\r\n", &coco(annotation)[..]].concat();
        assert_eq!(imported(&[("A.JSON", &windows)]).unwrap(), [one("cat", [".##.", ".##."])]);
    }
}

#[test]
fn yolo_labels_take_their_names_from_any_kind_of_list() {
    let labels =
        "\u{feff}\r\n1 0.25 0 0.75 0 0.75 1 0.25 1 0.9\r\n\r\n0.0\t0.125 0.5 0.25 1".as_bytes();
    for list in [
        ("Classes.TXT", "\u{feff}dog\r\n\r\ncat \r\n\r\n"),
        ("obj.names", "dog\ncat"),
        ("obj.names", "dog\rcat"),
        ("data.yaml", "\u{feff}path: names\r\nnc: 2\r\nnames: ['dog', cat] # pets\r\nmore: [a]"),
        ("DATA.YML", "other: {names: [a]}\nnames:\n  1: \"cat\"\n\n  0: dog\n"),
    ] {
        assert_eq!(
            imported(&[("labels/CAT.txt", labels), (list.0, list.1.as_bytes())]).unwrap(),
            [one("cat", [".##.", ".##."]), one("dog", ["#...", "#..."])]
        );
    }
    assert_eq!(imported(&[("cat.txt", labels)]).unwrap()[0].0, "1");
    assert_eq!(imported(&[("cat.txt", b"1 0.5 0.5 0.5 1\r0 0.125 0.5 0.25 1")]).unwrap().len(), 2);
}

#[test]
fn a_foreign_png_holds_objects_unless_its_name_or_a_list_says_classes() {
    let [map, classes] =
        [["1012", "0100"], ["2021", "0200"]].map(|m| label_png(&numbered(&m)).unwrap());
    let (first, second) = (["#.#.", ".#.."], ["...#", "...."]);
    assert_eq!(imported(&[("cat.png", &map)]).unwrap(), [one("", first), one("", second)]);
    assert_eq!(
        imported(&[("cat.classes.png", &map)]).unwrap(),
        [one("1", first), one("2", second)]
    );

    let list =
        ("labelmap.txt", &b"# label:color\nbackground:0,0,0::\ndog:1,2,3::\ncat:4,5,6::"[..]);
    let voc =
        [("SegmentationObject/cat.png", &*map), ("SegmentationClass/cat.png", &classes), list];
    assert_eq!(imported(&voc).unwrap(), [one("cat", first), one("dog", second)]);
}

#[test]
fn what_fits_no_picture_is_named_and_the_rest_is_used() {
    let mut work = with_pictures(&["cat.jpg", "dog.jpg"], (4, 2));
    let (small, whole) = (label_png(&numbered(&["1"])).unwrap(), &b"0 .5 .5 1 1"[..]);
    let files = [("cow.txt", whole), ("cat.png", &small), ("dog.txt", whole), ("b.json", b"[]")];
    let report = work.import(&files, &[]).unwrap();
    assert_eq!((report.pictures, report.objects), (vec![2], 1));
    assert_eq!(
        report.unmatched,
        [
            "b.json was not used: it has no `images`, as a COCO file would.",
            "cat.png was not used: it is of 1×1 pixels, and cat.jpg of 4×2.",
            "cow.txt was not used: no picture has its name.",
        ]
    );
    work.undo();
    assert_eq!((work.classes().len(), objects(&work, 2).len(), work.can_undo()), (0, 0, false));
}

#[test]
fn two_pictures_of_one_name_are_told_apart_by_their_folders() {
    let mut work = with_pictures(&["a.jpg"; 3], (4, 2));
    let paths = [(2, "images/train/a.jpg"), (3, "images/val/a.jpg")];
    let report = work.import(&[("labels/val/a.txt", b"0 .5 .5 1 1")], &paths).unwrap();
    assert_eq!(report.pictures, [3]);
}

#[test]
fn a_damaged_file_is_named_with_its_fault() {
    for (name, file, fault) in [
        ("cat.txt", &b"0 .5 .5 1 1\n0 10 10 30 10 30 20"[..], "line 2 is not in shares"),
        ("cat.txt", b"cat .5 .5 1 1", "other than numbers"),
        ("cat.txt", b"-1 .5 .5 1 1", "not the number of a class"),
        ("cat.txt", b"\xff\xfe0\0", "UTF-8"),
        ("cat.png", b"\x89PNG\r\n\x1a\n", "damaged"),
        ("data.yaml", b"names: [a", "not YAML"),
        ("a.json", b"{\"images\": [", "not COCO JSON"),
        (
            "a.json",
            &coco(r#""segmentation": {"size": [2, 4], "counts": [2, 40]}"#),
            "annotation 900100",
        ),
    ] {
        let error = imported(&[(name, file)]).unwrap_err().to_string();
        assert!(error.starts_with(name) && error.contains(fault), "{error}");
    }
}

#[test]
fn a_small_file_that_describes_vast_masks_is_refused() {
    let mut work = with_pictures(&["a.jpg"], (10_000, 10_000));
    let stripes = format!(
        r#"{{"images": [{{"id": 1, "file_name": "a.jpg"}}], "annotations": [{{"image_id": 1,
            "segmentation": {{"size": [10000, 10000], "counts": {:?}}}}}]}}"#,
        [10_000; 10_000]
    );
    let zigzag = format!("0{}", " 0 0 1 1".repeat(10_000));
    for file in [("a.json", stripes.as_bytes()), ("a.txt", zigzag.as_bytes())] {
        assert_eq!(work.import(&[file], &[]).unwrap_err().code(), ErrorCode::TooLarge);
    }
}

#[test]
fn a_painted_class_map_is_read_by_the_lists_colours_or_by_pascal_vocs() {
    let colours = [[0, 128, 0], [0; 3], [128, 0, 0], [224, 224, 192]];
    let mut png = Cursor::new(Vec::new());
    let painted = image::RgbImage::from_fn(4, 2, |x, _| image::Rgb(colours[x as usize]));
    painted.write_to(&mut png, image::ImageFormat::Png).unwrap();
    for (list, [left, right]) in [
        ("# a comment\nbackground:::\ncat:::\ndog:::", ["dog", "cat"]),
        ("background:0,0,0::\r\ncat:0,128,0::\r\ndog:1,2,3::", ["cat", "#800000"]),
    ] {
        let files = [("classes/cat.png", &png.get_ref()[..]), ("labelmap.txt", list.as_bytes())];
        assert_eq!(imported(&files).unwrap(), [one(left, ["#..."; 2]), one(right, ["..#."; 2])]);
    }
}
