//! Min-sum loopy belief propagation over the hypothesis index (eq. 4, 7 and 8).

mod message;

use crate::costs::CostTable;
use crate::declare::options;
use crate::error::Result;
use crate::progress::Progress;
use crate::regions::RegionGraph;
use message::{LANES, Lanes, send};

options! {
    FusionOptions for Fusion {
        /// What each pair of neighbouring pixels pays for each layer between their hypotheses.
        lambda "Smoothness λ": f64 = 0.1, linear(0, 1) => when |_, plan| plan.fuses;
        /// The most sweeps of belief propagation. With 0, each atom takes its cheapest layer.
        sweeps "Sweeps": u32 = 10, linear(0, 50) => when |_, plan| plan.fuses;
    }
}

/// The state after one sweep.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// Each atom's layer of least belief.
    pub layers: Vec<u8>,
    /// Eq. 4, summed over the picture.
    pub energy: f64,
}

/// Which hypothesis each atom takes, and how belief propagation got there.
#[derive(Debug)]
pub struct Fusion {
    /// The state before any message, and then after each sweep. Sweeps end early once two of them
    /// change no atom's layer.
    pub sweeps: Vec<Sweep>,
    /// The index of the sweep of least energy, which is the one kept.
    pub best: usize,
    /// Eq. 8 at that sweep, for each pixel of an atom: its data term plus its share of the messages.
    pub beliefs: CostTable,
}

impl Fusion {
    /// Each atom's layer.
    pub fn chosen(&self) -> &[u8] {
        &self.sweeps[self.best].layers
    }
}

/// One direction of a border.
#[derive(Clone, Copy)]
struct Link {
    from: u32,
    to: u32,
    /// Its message is at this index, and the reply at `message ^ 1`.
    message: u32,
    /// λ times the border's length.
    slope: f32,
}

/// An atom stands for all its pixels: its cost is theirs summed, and so is a border's.
pub fn fuse(
    graph: &RegionGraph,
    data: &CostTable,
    options: FusionOptions,
    progress: Progress,
) -> Result<Fusion> {
    let (layers, lambda) = (data.layers(), options.lambda);
    let blocks = layers.div_ceil(LANES);
    let mut beliefs: Vec<Lanes> = vec![[f32::INFINITY; LANES]; graph.regions.len() * blocks];
    for ((belief, costs), atom) in
        beliefs.chunks_exact_mut(blocks).zip(data.rows()).zip(&graph.regions)
    {
        belief
            .as_flattened_mut()
            .iter_mut()
            .zip(costs)
            .for_each(|(b, cost)| *b = cost * atom.size as f32);
    }
    let decide = |beliefs: &[Lanes]| {
        let chosen: Vec<u8> =
            beliefs.chunks_exact(blocks).map(|belief| least(belief.as_flattened())).collect();
        Sweep { energy: energy(graph, data, lambda, &chosen), layers: chosen }
    };
    let (mut sweeps, mut best, mut best_beliefs) = (vec![decide(&beliefs)], 0, beliefs.clone());

    // A sweep passes messages up the atoms' order and then down it, so each sees the latest.
    let link = |(index, border): (usize, &crate::regions::Border)| {
        let [from, to] = border.ends;
        Link { from, to, message: 2 * index as u32, slope: lambda as f32 * border.length as f32 }
    };
    let mut links: Vec<Link> = graph.borders.iter().enumerate().map(link).collect();
    links.sort_unstable_by_key(|link| (link.from, link.to));
    let mut messages = vec![[0.0; LANES]; 2 * links.len() * blocks];
    for _ in 0..if lambda > 0.0 && layers > 1 { options.sweeps } else { 0 } {
        progress.check()?;
        let replies = links.iter().rev().map(|&l| Link {
            from: l.to,
            to: l.from,
            message: l.message ^ 1,
            ..l
        });
        for Link { from, to, message, slope } in links.iter().copied().chain(replies) {
            let rows = |index: u32| index as usize * blocks..(index as usize + 1) * blocks;
            if let (Ok([sender, receiver]), Ok([message, reply])) = (
                beliefs.get_disjoint_mut([from, to].map(rows)),
                messages.get_disjoint_mut([message, message ^ 1].map(rows)),
            ) {
                send(sender, reply, slope, message, receiver);
            }
        }
        let sweep = decide(&beliefs);
        let settled = sweeps
            .last_chunk::<2>()
            .is_some_and(|last| last.iter().all(|s| s.layers == sweep.layers));
        if sweep.energy <= sweeps[best].energy {
            best = sweeps.len();
            best_beliefs.copy_from_slice(&beliefs);
        }
        sweeps.push(sweep);
        if settled {
            break;
        }
    }

    let atoms = best_beliefs.chunks_exact(blocks).zip(&graph.regions);
    let each_pixel = atoms.flat_map(|(belief, atom)| {
        belief.as_flattened()[..layers].iter().map(|b| b / atom.size as f32)
    });
    Ok(Fusion { sweeps, best, beliefs: CostTable::new(layers, each_pixel.collect()) })
}

/// The first index of the least value.
fn least(values: &[f32]) -> u8 {
    (1..values.len())
        .fold(0, |least, index| if values[index] < values[least] { index } else { least }) as u8
}

fn energy(graph: &RegionGraph, data: &CostTable, lambda: f64, chosen: &[u8]) -> f64 {
    let atoms = graph.regions.iter().zip(data.rows()).zip(chosen);
    let costs: f64 = atoms
        .map(|((atom, costs), &layer)| f64::from(atom.size) * f64::from(costs[usize::from(layer)]))
        .sum();
    let steps = graph.borders.iter().map(|border| {
        let [a, b] = border.ends.map(|end| chosen[end as usize]);
        u64::from(border.length) * u64::from(a.abs_diff(b))
    });
    costs + lambda * steps.sum::<u64>() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::regions::{Border, Region};

    fn run(graph: &RegionGraph, data: &CostTable, lambda: f64) -> Fusion {
        fuse(graph, data, FusionOptions { lambda, sweeps: 10 }, Progress::default()).unwrap()
    }

    #[test]
    fn on_a_tree_it_finds_what_brute_force_finds() {
        let mut rng = fastrand::Rng::with_seed(6);
        for _ in 0..100 {
            let (atoms, layers, lambda) = (rng.usize(1..6), rng.usize(1..10), 0.3 * rng.f64());
            let regions =
                (0..atoms).map(|_| Region { size: rng.u32(1..9), ..Region::default() }).collect();
            let border = |atom| Border {
                ends: [rng.u32(..atom), atom],
                length: rng.u32(1..5),
                contour: 0.0,
            };
            let graph = RegionGraph { regions, borders: (1..atoms as u32).map(border).collect() };
            let data = CostTable::new(layers, (0..atoms * layers).map(|_| rng.f32()).collect());

            let choice = |code: usize| {
                Vec::from_iter(
                    (0..atoms as u32).map(|atom| (code / layers.pow(atom) % layers) as u8),
                )
            };
            let energies = (0..layers.pow(atoms as u32))
                .map(|code| energy(&graph, &data, lambda, &choice(code)));
            let fusion = run(&graph, &data, lambda);
            assert!(
                (fusion.sweeps[fusion.best].energy - energies.fold(f64::MAX, f64::min)).abs()
                    < 1e-4
            );
        }
    }

    #[test]
    fn a_larger_lambda_gives_fewer_changes_of_layer() {
        let mut rng = fastrand::Rng::with_seed(7);
        let graph = RegionGraph::of_greys(12, &Vec::from_iter(0..144), &[0.0; 144], &[0.0; 144]);
        let data = CostTable::new(6, (0..144 * 6).map(|_| rng.f32()).collect());
        let changes = [0.0, 0.03, 0.1, 1.0].map(|lambda| {
            let fusion = run(&graph, &data, lambda);
            assert!(
                fusion.sweeps.iter().all(|sweep| fusion.sweeps[fusion.best].energy <= sweep.energy)
            );
            graph
                .borders
                .iter()
                .filter(|b| {
                    fusion.chosen()[b.ends[0] as usize] != fusion.chosen()[b.ends[1] as usize]
                })
                .count()
        });
        assert!(changes.is_sorted_by(|a, b| a > b), "{changes:?}");
    }
}
