//! The segments that a user can point at: the result's, and those of every hypothesis.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::mask::{Mask, overlaps};
use super::objects::{Click, Finder};
use super::runs::LabelRuns;
use crate::error::{Result, bail};
use crate::hypotheses::Volume;
use crate::pipeline::Run;
use crate::raster::{LabelMap, Plane, Rect};
use crate::regions::Vote;

/// Keeps the [`Choices`] of the last result. Making them takes longer than segmenting a large
/// picture, but then no selection touches the picture's pixels.
#[derive(Default)]
pub struct ChoicesCache {
    /// The costly part, which outlasts a change of `detail` or of the weights.
    atoms: Option<(Weak<Volume>, LabelRuns)>,
    choices: Option<(Weak<LabelMap>, Choices)>,
}

impl ChoicesCache {
    /// The choices of a run's result and hypotheses. Objects can be taken with them for as long as
    /// the run's session lives.
    pub fn of(&mut self, run: &mut Run<'_>) -> Result<&Choices> {
        let (labels, volume, (picture, model)) = (run.labels()?, run.volume()?, run.sources());
        let finder = self.choices.as_ref().and_then(|(_, choices)| choices.finder.clone());
        let mut choices = match take_if_of(&mut self.choices, &labels) {
            Some((_, known)) => known,
            None => {
                // At the working size they are cheap, and depend on the option `snap` too.
                let enlarged = volume.atoms.size() != labels.size();
                let atoms = match take_if_of(&mut self.atoms, &volume).filter(|_| enlarged) {
                    Some(known) => known,
                    None => (Arc::downgrade(&volume), LabelRuns::new(&run.full_atoms()?)),
                };
                let layers = Vec::from_iter(volume.layers.iter().map(|l| &l.segments.parts[..]));
                Choices::new(&labels, &self.atoms.insert(atoms).1, &layers)
            }
        };
        choices.finder = model.map(|model| match finder {
            Some(finder) if finder.is_of(&picture, &model) => finder,
            _ => Finder::new(&picture, model, choices.pieces.mask(|_| true)).into(),
        });
        Ok(&self.choices.insert((Arc::downgrade(&labels), choices)).1)
    }
}

/// Empties the slot, and gives what it held if that was made from `source`.
fn take_if_of<S, T>(slot: &mut Option<(Weak<S>, T)>, source: &Arc<S>) -> Option<(Weak<S>, T)> {
    slot.take().filter(|(made_from, _)| made_from.as_ptr() == Arc::as_ptr(source))
}

/// The full-size picture cut into *pieces* that neither the result nor any hypothesis divides.
/// It comes from a [`ChoicesCache`].
pub struct Choices {
    /// The picture's pixels, each labelled with its piece, from 0.
    pub(super) pieces: LabelRuns,
    /// The pixels in each piece.
    pub(super) areas: Vec<u32>,
    /// Each piece's segment in the result.
    pub(super) result: Vec<u32>,
    /// Each piece's segment in each hypothesis.
    pub(super) layers: Vec<Vec<u32>>,
    /// What takes objects, if the session has a model.
    pub(super) finder: Option<Arc<Finder>>,
}

impl Choices {
    /// `atoms` counts from 1, and each layer gives the segment of each atom.
    pub(super) fn new(labels: &Plane<u32>, atoms: &LabelRuns, layers: &[&[u32]]) -> Self {
        let labels = LabelRuns::new(labels);
        let (mut runs, mut owners) = (Vec::new(), Vec::new());
        overlaps(&labels.runs, &atoms.runs, 0, |i, j| {
            runs.push(labels.runs[i].common(atoms.runs[j]));
            owners.push((labels.labels[i], atoms.labels[j] - 1));
        });
        absorb_slivers(&runs, &mut owners);

        let mut numbers = FxHashMap::default();
        let (mut distinct, mut areas) = (Vec::new(), Vec::new());
        let mut pieces = LabelRuns { size: labels.size, runs: Vec::new(), labels: Vec::new() };
        for (&run, &owner) in runs.iter().zip(&owners) {
            let piece = *numbers.entry(owner).or_insert_with(|| {
                distinct.push(owner);
                areas.push(0);
                distinct.len() as u32 - 1
            });
            areas[piece as usize] += run.len();
            pieces.push(run, piece);
        }
        let of_atoms = |layer: &&[u32]| distinct.iter().map(|o| layer[o.1 as usize]).collect();
        Self {
            pieces,
            areas,
            result: distinct.iter().map(|owner| owner.0).collect(),
            layers: layers.iter().map(of_atoms).collect(),
            finder: None,
        }
    }

    /// The picture's width and height.
    pub fn size(&self) -> (usize, usize) {
        self.pieces.size
    }

    /// Does now what the first click on an object would have to. Call it while the user aims.
    pub fn prepare(&self) -> Result<()> {
        let whole = |finder: &Arc<Finder>| finder.search(false)?.view(Rect::whole(self.size()));
        self.finder.as_ref().map(whole).transpose().map(drop)
    }

    /// What it costs to leave each place out of the object that some clicks mean, on a small map of
    /// the whole picture. The object is where that is above 0. This is for showing how clicks work:
    /// a selection also zooms in, and keeps corrections local.
    pub fn object_costs(&self, clicks: &[Click]) -> Result<Plane<f32>> {
        Click::check_count(clicks.len())?;
        let search = self.finder()?.search(false)?;
        crate::parallel::on_pool(|| search.logits_of(clicks))
    }

    pub(super) fn finder(&self) -> Result<&Finder> {
        match &self.finder {
            Some(finder) => Ok(finder),
            None => bail!(Weights, "taking an object needs a model: give the session one"),
        }
    }

    /// How many pixels of each piece a mask covers.
    pub(super) fn covered(&self, mask: &Mask) -> Vec<u32> {
        let LabelRuns { runs, labels, .. } = &self.pieces;
        let mut covered = vec![0; self.areas.len()];
        overlaps(runs, mask.runs(), 0, |i, j| {
            covered[labels[i] as usize] += runs[i].common(mask.runs()[j]).len();
        });
        covered
    }
}

/// Gives each run that lies outside its atom's home segment to the atom next to it.
///
/// The result's borders and the atoms' are fitted to the picture separately, and differ by a pixel
/// here and there. Left alone, those slivers would stay behind when a hypothesis's segment is taken
/// out of one of the result's.
fn absorb_slivers(runs: &[super::mask::Run], owners: &mut [(u32, u32)]) {
    // An atom's home is the label that holds most of it.
    let atoms = owners.iter().map(|owner| owner.1 as usize + 1).max().unwrap_or(0);
    let mut homes = vec![Vote::default(); atoms];
    for (run, &(label, atom)) in runs.iter().zip(&*owners) {
        homes[atom as usize].add(Vote { label, lead: run.len() });
    }
    let at_home = |(label, atom): (u32, u32)| homes[atom as usize].label == label;
    let rightwards = (1..runs.len()).map(|i| (i - 1, i));
    for (from, to) in rightwards.clone().chain(rightwards.rev().map(|(left, right)| (right, left)))
    {
        let beside = runs[from].y == runs[to].y && owners[from].0 == owners[to].0;
        if beside && !at_home(owners[to]) && at_home(owners[from]) {
            owners[to] = owners[from];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::numbered;
    use super::*;

    #[test]
    fn atoms_give_way_to_the_borders_of_the_result() {
        let labels = numbered(&["1111222", "1111222"]);
        let atoms = numbered(&["1123333", "1122233"]);
        let choices = Choices::new(&labels, &LabelRuns::new(&atoms), &[&[7, 8, 9]]);
        assert_eq!((choices.areas, choices.result), (vec![4, 4, 6], vec![1, 1, 2]));
        assert_eq!(choices.layers, [[7, 8, 9]]);
    }
}
