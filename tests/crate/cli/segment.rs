use super::Folder;

#[test]
fn each_picture_gets_a_16_bit_label_map_named_after_it() {
    let folder = Folder::new();
    folder.halves("a.png", 20);
    folder.halves("more/b.v2.bmp", 45);
    folder.succeeds("segment a.png more/b.v2.bmp a.png --out new/out --preset untrained");
    assert_eq!(folder.list("new/out"), ["a.labels.png", "b.v2.labels.png"]);
    let image = image::open(folder.path("new/out/a.labels.png")).unwrap();
    assert_eq!(image.color(), image::ColorType::L16);
    assert_eq!(folder.labels("new/out/b.v2.labels.png").row(9)[44..46], [1, 2]);
}

#[test]
fn the_threads_do_not_change_the_result() {
    let folder = Folder::new();
    folder.scenes(1);
    folder.succeeds("segment 0.png --out one --preset untrained --threads 1");
    folder.succeeds("segment 0.png --out three --preset untrained --threads 3");
    assert_eq!(folder.read("one/0.labels.png"), folder.read("three/0.labels.png"));
}

#[test]
fn every_format_is_written() {
    let folder = Folder::new();
    folder.halves("a.png", 20);
    let all = cmmh::export::Format::ALL.iter();
    let names =
        Vec::from_iter(all.filter(|f| f.takes_segments() || f.needs_selection()).map(|f| f.name()));
    let formats = names.join(",");
    folder.succeeds(&format!(
        "segment a.png --out out --preset untrained --format {formats} --select 50,3 --crop"
    ));
    assert_eq!(folder.list("out").len(), names.len());
    assert_eq!(folder.labels("out/a.mask.png").size(), (40, 40));
    folder.fails("segment a.png --out out --format cutout", &["--select"]);
    folder.fails("segment a.png --out out --format mask --select 60,0", &["a.png"]);
}

#[cfg(feature = "weights")]
#[test]
fn clicks_and_boxes_count_in_the_order_given() {
    let folder = Folder::new();
    folder.halves("a.png", 20);
    let sides = |prompts: &str| {
        folder.succeeds(&format!("segment a.png --out out --format mask {prompts}"));
        let mask = image::open(folder.path("out/a.mask.png")).unwrap().into_luma8();
        [5, 50].map(|x| mask[(x, 20)].0 == [255])
    };
    assert_eq!(sides("--object 45,20"), [false, true]);
    assert_eq!(sides("--box 0,0,21,40"), [true, false]);
    assert_eq!(sides("--select 5,20 --object 45,20"), [true, true]);
    assert_eq!(sides("--object 50,20 --not 5,20 --object 5,20"), [true, true]);
    assert_eq!(sides("--object 50,20 --object 5,20 --not 5,20"), [false, true]);
    folder.fails("segment a.png --out out --format mask --object 60,0", &["a.png", "60,0"]);
    folder.fails("segment a.png --out out --format mask --box 1,2,3", &["two corners"]);
    folder.fails("segment a.png --out out --not 1,2", &["--format"]);
}

#[test]
fn flags_change_a_parameter_file() {
    let folder = Folder::new();
    folder.halves("a.png", 10);
    folder.write("p.json", include_str!("../../fixtures/parameters-v1.json"));
    folder.succeeds("segment a.png --out kept --params p.json --sigma 0");
    folder.succeeds("segment a.png --out merged --params p.json --sigma 0 --min-size 500");
    assert_eq!(folder.labels("kept/a.labels.png").count(), 2);
    assert_eq!(folder.labels("merged/a.labels.png").count(), 1);
}

#[test]
fn a_bad_option_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    folder.halves("a.png", 20);
    let file = include_str!("../../fixtures/parameters-v1.json");
    folder.write("unknown.json", file.replace("sigma", "sigam"));
    folder.write("range.json", file.replace("940", "-940"));
    for (flags, phrase) in [
        ("--sigma -1", "`sigma`"),
        ("--sigma NaN", "`sigma`"),
        ("--min-size 1.5", "`minSize`"),
        ("--sigam 1", "--sigma"),
        ("--preset best", "felzenszwalb"),
        ("--threads 0", "--threads"),
        ("--params unknown.json", "`sigam`"),
        ("--params range.json", "`k`"),
        ("--params none.json", "none.json"),
    ] {
        folder.fails(&format!("segment a.png --out out {flags}"), &[phrase]);
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn a_supplied_contour_map_cuts_a_flat_picture() {
    let folder = Folder::new();
    folder.halves("a.png", 0);
    folder.columns("maps/a.png", |x| if x == 30 { 255 } else { 0 });
    let flags = "--preset untrained --kernel merge --hypotheses 1";
    image::open(folder.path("maps/a.png")).unwrap().save(folder.path("edge.jpg")).unwrap();
    for map in ["maps", "maps/a.png", "edge.jpg"] {
        folder.succeeds(&format!("segment a.png --out out {flags} --contour-map {map}"));
        let labels = folder.labels("out/a.labels.png");
        assert_eq!((labels.count(), labels.row(5)[27], labels.row(5)[33]), (2, 1, 2));
    }
    folder.scenes(1);
    folder.fails("segment 0.png --out out --contour-map maps/a.png", &["maps/a.png", "60×40"]);
}

#[test]
fn a_batch_carries_on_past_bad_files() {
    let folder = Folder::new();
    folder.halves("good.png", 20);
    folder.write("cut.png", &folder.read("good.png")[..60]);
    folder.write("page.jpg", "<html>Not found</html>");
    folder.fails(
        "segment cut.png page.jpg none.png good.png --out out --preset untrained",
        &["cut.png: ", "page.jpg: ", "none.png: ", "3 of 4 pictures failed"],
    );
    assert_eq!(folder.list("out"), ["good.labels.png"]);
}

#[test]
fn two_pictures_with_one_stem_do_not_overwrite_each_other() {
    let folder = Folder::new();
    folder.halves("x/a.png", 20);
    folder.halves("y/a.bmp", 45);
    folder.fails("segment x/a.png y/a.bmp --out out --preset untrained", &["y/a.bmp", "x/a.png"]);
    assert_eq!(folder.labels("out/a.labels.png").row(0)[19..21], [1, 2]);
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    folder.halves("a.png", 20);
    folder.halves("a.labels.png", 45);
    let before = folder.read("a.labels.png");
    folder.fails("segment a.png a.labels.png --out . --preset untrained", &["is an input"]);
    assert_eq!(folder.read("a.labels.png"), before);
}

#[test]
fn a_folder_or_a_pattern_names_its_pictures_and_not_their_results_or_labels() {
    let folder = Folder::new();
    folder.halves("in/a.png", 20);
    folder.halves("in/a_2.png", 45);
    folder.columns("in/a_0.png", |x| u8::from(x > 9));
    folder.write("in/notes.txt", "");
    folder.write("in/._a.png", "");
    for line in ["in", "in/*.PNG", "in/a.png in/a.labels.png in/a.mean.png"] {
        folder
            .succeeds(&format!("segment {line} --out in --preset untrained --format labels,mean"));
    }
    let mut results = folder.list("in");
    results.retain(|name| name.contains(".labels."));
    assert_eq!(results, ["a.labels.png", "a_2.labels.png"]);
    folder.fails("segment in/*.jpg --out in", &["in/*.jpg: no pictures"]);
}

#[test]
fn a_batch_is_finished_even_if_nobody_reads_its_messages() {
    let folder = Folder::new();
    (0..20).for_each(|n| folder.write(&format!("in/bad{n}.png"), "?"));
    folder.halves("in/good.png", 20);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = folder.command("segment in --out out --preset untrained").stderr(writer).status();
    assert_eq!((status.unwrap().code(), folder.list("out").len()), (Some(1), 1));
}

#[test]
fn a_mistake_in_the_arguments_has_the_status_2() {
    let folder = Folder::new();
    folder.halves("a.png", 20);
    for line in [
        "segment a.png --out out --detail 7",
        "segment a.png --out out --select 1,1",
        "tune a.png --truth . --out p.json --population 1",
    ] {
        assert_eq!(folder.command(line).output().unwrap().status.code(), Some(2), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn progress_is_reported_while_one_step_takes_long() {
    use std::io::{BufRead, BufReader};

    // Reading a pipe that nobody writes to is a step that never ends.
    let folder = Folder::new();
    let mut command = folder.command("segment /dev/stdin --out out");
    let piped = std::process::Stdio::piped;
    let mut child = command.stdin(piped()).stderr(piped()).spawn().unwrap();
    let line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.wait().unwrap();
    assert!(line.starts_with("0/1 pictures"), "{line}");
}

#[test]
fn labels_that_do_not_fit_a_png_are_an_error_and_leave_no_file() {
    let folder = Folder::new();
    let squares = |x: u32, y: u32| image::Luma([((x + y) % 2 * 255) as u8]);
    image::ImageBuffer::from_fn(300, 300, squares).save(folder.path("a.png")).unwrap();
    folder.fails(
        "segment a.png --out out --preset felzenszwalb --sigma 0 --min-size 1 --format labels,npy",
        &["90000 labels do not fit"],
    );
    assert_eq!(folder.list("out"), ["a.labels.npy"]);
}

#[cfg(unix)]
#[test]
fn results_have_the_permissions_of_any_new_file() {
    let folder = Folder::new();
    folder.halves("a.png", 20);
    folder.succeeds("segment a.png --out out --preset untrained");
    let permissions = |name| folder.path(name).metadata().unwrap().permissions();
    assert_eq!(permissions("out/a.labels.png"), permissions("a.png"));
}

#[test]
fn other_weights_give_other_labels_and_a_file_that_is_no_model_is_named() {
    let folder = Folder::new();
    folder.scenes(1);
    let mut weights = include_bytes!("../../../model/weights.safetensors").to_vec();
    folder.write("same.safetensors", &weights);
    // The header says what the network subtracts from the picture's red.
    let mean = weights.windows(5).position(|found| found == b"[124,").unwrap();
    weights[mean..][..4].copy_from_slice(b"[  1");
    folder.write("other.safetensors", &weights);

    let labels = |out: &str, flags: &str| {
        folder.succeeds(&format!("segment 0.png --out {out}{flags}"));
        folder.read(&format!("{out}/0.labels.png"))
    };
    assert!(labels("a", "") == labels("b", " --weights same.safetensors"));
    assert!(labels("c", "") != labels("d", " --weights other.safetensors"));
    folder.fails("segment 0.png --out e --weights 0.png", &["0.png", "weights file is damaged"]);
}

#[test]
fn a_mask_file_is_matted_and_framed_unless_the_edge_is_to_be_hard() {
    let folder = Folder::new();
    folder.halves("a.png", 30);
    folder.columns("rough.png", |x| if x < 32 { 255 } else { 0 });
    let row = |flags: &str| {
        folder.succeeds(&format!(
            "segment a.png --out out --format cutout --selection rough.png{flags}"
        ));
        cmmh::Picture::decode(&folder.read("out/a.cutout.png")).unwrap().row(20).to_vec()
    };
    let (matted, hard) = (row(""), row(" --edge hard"));
    assert!(matted[28][3] > 220 && matted[31][3] < 64 && hard[31][3] >= 128, "{matted:?}");
    let framed = row(" --padding 5 --background 00ff00");
    assert_eq!((framed.len(), framed[0], framed[10]), (70, [0, 255, 0, 255], [200, 40, 40, 255]));

    folder.columns("a.png", |_| 0);
    folder.write("rough.png", "not a picture");
    folder.fails("segment a.png --out out --format cutout --selection rough.png", &["rough.png"]);
}
