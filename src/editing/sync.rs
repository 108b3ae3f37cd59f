//! Following another copy of the same work, such as the one in another tab.

use std::sync::Arc;

use super::annotations::Annotations;
use super::state::State;
use super::workspace::Workspace;

impl Workspace {
    /// Takes the classes and pictures of a later copy of this work. This is not a step of undo.
    ///
    /// `later` may leave out the pictures in `unchanged`. A selection that was made here stays, and
    /// so does the history: undo passes over any step that would take back the other copy's work.
    pub fn sync(&mut self, later: Self, unchanged: &[u32]) {
        let State { classes, all_annotations } = later.state;
        let mut state = State { classes, all_annotations: Vec::new() };
        for theirs in all_annotations {
            let selection = self.state.annotations(theirs.id).map(|ours| &ours.selection);
            let own = selection.filter(|own| own.is_local && own.mask.size() == theirs.size());
            state.all_annotations.push(match own {
                Some(own) => {
                    Arc::new(Annotations { selection: own.clone(), ..Annotations::clone(&theirs) })
                }
                None => theirs,
            });
        }
        for ours in unchanged.iter().filter_map(|&id| self.state.annotations(id)) {
            if let Err(place) =
                state.all_annotations.binary_search_by_key(&ours.id, |annotations| annotations.id)
            {
                state.all_annotations.insert(place, ours.clone());
            }
        }
        self.state = state;
        self.next = self.next.at_least(later.next);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::drawn;
    use super::super::{Mode, SavedWork};
    use super::*;

    fn copy(work: &Workspace) -> Workspace {
        let head =
            work.save(&vec![0; work.all_annotations().len()], serde_json::Value::Null).unwrap();
        SavedWork::restore(&head[SavedWork::PREAMBLE..]).unwrap()
    }

    /// Two copies of a workspace with the pictures 1 and 2.
    fn two_tabs() -> [Workspace; 2] {
        let mut work = Workspace::default();
        for name in ["a.png", "b.png"] {
            work.add_picture(name, (4, 1)).unwrap();
        }
        [copy(&work), work]
    }

    fn keep(work: &mut Workspace, pixels: &str, class: Option<u32>) -> u32 {
        work.paint(1, drawn(&[pixels]), Mode::Replace).unwrap();
        work.keep(1, class).unwrap()
    }

    fn objects(work: &Workspace) -> Vec<(u32, Option<u32>)> {
        work.annotations(1)
            .unwrap()
            .objects()
            .iter()
            .map(|object| (object.id, object.class))
            .collect()
    }

    #[test]
    fn undo_takes_back_only_this_copys_edits() {
        let [mut here, mut there] = two_tabs();
        keep(&mut here, "#...", None);
        here.remove_picture(2).unwrap();
        there.sync(copy(&here), &[]);
        keep(&mut there, "...#", None);
        here.sync(copy(&there), &[]);

        assert_eq!([here.undo(), here.undo()], [Some(2), Some(1)]);
        assert_eq!((objects(&here), here.all_annotations().len()), (vec![(2, None)], 2));
        here.redo();
        assert_eq!(objects(&here), [(1, None), (2, None)]);
    }

    #[test]
    fn undo_passes_over_what_the_other_copy_has_built_on() {
        let [mut here, mut there] = two_tabs();
        let class = here.add_class("cup").unwrap();
        let object = keep(&mut here, "#...", None);
        there.sync(copy(&here), &[]);
        there.classify(object, Some(class)).unwrap();
        here.sync(copy(&there), &[]);
        while here.can_undo() {
            here.undo();
        }
        assert_eq!((objects(&here), here.classes().len()), (vec![(object, Some(class))], 1));
    }

    #[test]
    fn an_object_comes_back_without_a_class_that_is_gone() {
        let [mut here, mut there] = two_tabs();
        let class = here.add_class("cup").unwrap();
        let object = keep(&mut here, "#...", Some(class));
        here.remove_object(object).unwrap();
        there.sync(copy(&here), &[]);
        there.remove_class(class).unwrap();
        here.sync(copy(&there), &[]);
        here.undo();
        assert_eq!(objects(&here), [(object, None)]);
    }

    #[test]
    fn a_selection_follows_the_other_copy_until_one_is_made_here() {
        let [mut here, mut there] = two_tabs();
        here.paint(1, drawn(&["#..."]), Mode::Replace).unwrap();
        for picture in [1, 2] {
            there.invert(picture).unwrap();
        }
        here.sync(copy(&there), &[]);
        assert_eq!([1, 2].map(|id| here.annotations(id).unwrap().selection().area()), [1, 4]);
    }
}
