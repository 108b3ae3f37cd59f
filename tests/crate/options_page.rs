//! `docs/options.md` is held to the options' declarations.

use cmmh::options::{OptionKind, OptionSpec};
use cmmh::{Options, Preset};

#[test]
fn the_page_has_a_current_row_for_every_option() {
    let page = include_str!("../../docs/options.md");
    let row = |spec: &OptionSpec| {
        let range = match spec.kind {
            OptionKind::Number { min, max, .. } => format!("{min}–{max}"),
            OptionKind::Choice { values } => values.join(", "),
            OptionKind::Flag => "true, false".into(),
        };
        let value = |&preset| match Options::new(preset) {
            options if options.uses(spec.name) => {
                options.get(spec.name).unwrap().to_string().replace('"', "")
            }
            _ => "·".into(),
        };
        let values = Vec::from_iter(Preset::ALL.iter().map(value)).join(" | ").replace(".0 ", " ");
        format!("| `{}` | {} | {range} | {} |", spec.name, spec.doc, values.trim_end_matches(".0"))
    };
    let table = Vec::from_iter(Options::specs().map(row)).join("\n");
    assert!(page.replace('\r', "").contains(&table), "the table should be:\n{table}");
}
