//! The metrics on Berkeley's own labels, which the project may not hold.

use std::path::Path;

use cmmh::Truth;
use cmmh::truth::LabelFolder;

#[test]
#[ignore = "needs BSDS300 in ../shared/bsds300"]
fn one_human_scored_against_the_other_four_gives_the_check_values() {
    let picture = Path::new("3096.jpg");
    let folder = LabelFolder::open("../shared/bsds300/labels", &[picture.into()]).unwrap();
    let humans = folder.read(picture, (481, 321)).unwrap();
    let scores = Truth::new(&humans[1..]).unwrap().scores(&humans[0]).unwrap();
    assert_eq!(
        format!("{:.5} {:.5} {:.5} {:.4}", scores.pri, scores.voi, scores.cov, scores.bde),
        "0.84986 0.47985 0.83630 8.2193"
    );
}
