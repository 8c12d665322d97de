//! Finds what the motors really did, when the pictures do not follow the moves that they were sent.
//!
//! The cameras' poses are unknown, so the pictures cannot tell a wiring from the same one on a cube
//! that is held another way. Of those 24, those that need the fewest changes are reported.

use super::find::{Expectations, spots};
use super::lesson::cube_states;
use super::recording::{Recording, Series, square, squared_distance};
use crate::cube::{Face, FaceMove, Orientation};
use crate::vision::grid::cell;
use crate::vision::linear::cheapest;
use crate::vision::read::colour::palette::ORDERS;
use crate::vision::spots::stored::Spot;

/// Of the cells that changed, about this many a camera are sorted into those that change alike.
const CELLS_SORTED: usize = 1500;
/// Two cells change alike if they differ by less than this share of their changes.
const ALIKE: f32 = 0.2;
/// How many of the largest such sets speak for all.
const WITNESSES: usize = 32;
/// How much more of their changes another wiring must explain. One reversed motor makes about 0.5.
const MIN_LEAD: f32 = 0.15;

/// A motor as the config names it.
pub(super) fn motor(face: Face) -> String {
    format!("`motors.{}`", side(face))
}

fn side(face: Face) -> &'static str {
    ["up", "right", "front", "down", "left", "back"][face.index()]
}

/// By the face that a motor is meant for: the face that it turns, and whether it turns it backwards.
#[derive(Clone, Copy)]
struct Wiring([(Face, bool); 6]);

impl Wiring {
    fn made(&self, turn: FaceMove) -> FaceMove {
        let (face, is_reversed) = self.0[turn.face().index()];
        if is_reversed { turn.inverse() } else { turn }.on(face)
    }

    /// The wiring whose cube is this one's image in a mirror.
    fn mirrored(&self) -> Wiring {
        Wiring(self.0.map(|(face, is_reversed)| (face.opposite(), !is_reversed)))
    }

    /// What to change, one remedy for each fault.
    fn faults(&self, driven: &[Face]) -> Vec<String> {
        let mut faults = Vec::new();
        for &meant in driven {
            let (face, is_reversed) = self.0[meant.index()];
            let is_exchange = self.0[face.index()].0 == meant && driven.contains(&face);
            if is_exchange && meant < face {
                faults.push(format!("{} and {} turn each other's faces, so exchange them", motor(meant), motor(face)));
            } else if !is_exchange {
                faults.push(format!("{} turns the {} face, so make it {}", motor(meant), side(face), motor(face)));
            }
            if is_reversed {
                faults.push(format!(
                    "{} turns backwards, so set `reversed = true` there, or remove that if it is set",
                    motor(meant)
                ));
            }
        }
        faults
    }

    fn changes(&self, driven: &[Face]) -> usize {
        let changes =
            |&meant: &Face| usize::from(self.0[meant.index()].0 != meant) + usize::from(self.0[meant.index()].1);
        driven.iter().map(changes).sum()
    }
}

/// The motors' faults and their remedies, if another wiring explains the pictures clearly better.
pub(super) fn faults(driven: &[Face], groups: &[Vec<FaceMove>], recordings: &[Recording]) -> Option<String> {
    let sticker_series = sticker_series(recordings);
    let expectations = |wiring: &Wiring| Expectations::new(&cube_states(groups, |turn| wiring.made(turn)));
    let unexplained = |wiring: &Wiring| {
        let expectations = expectations(wiring);
        1.0 - sticker_series.iter().map(|series| expectations.best(series).explained).sum::<f32>()
            / sticker_series.len().max(1) as f32
    };
    let best = cheapest(distinct_wirings(driven), unexplained)?;
    if unexplained(&Wiring(Face::ALL.map(|face| (face, false)))) - unexplained(&best) < MIN_LEAD {
        return None;
    }
    // Changes alone cannot tell a cube from its mirror image, but the order of its stickers can.
    let best = if is_mirrored(&spots(recordings, &expectations(&best))) { best.mirrored() } else { best };
    let held =
        Orientation::all().map(|held| Wiring(best.0.map(|(face, is_reversed)| (held.face_at(face), is_reversed))));
    let fewest = held.clone().map(|wiring| wiring.changes(driven)).min().filter(|&changes| changes > 0)?;
    let mut ways: Vec<String> =
        held.filter(|wiring| wiring.changes(driven) == fewest).map(|wiring| wiring.faults(driven).join("; ")).collect();
    ways.sort();
    Some(match &ways[..] {
        [only] => only.clone(),
        ways => {
            format!("the pictures fit each of these, so watch which face each motor turns: {}", ways.join("; or else "))
        }
    })
}

/// One wiring for each 48 that differ only by how the cube is held, or by a mirror.
fn distinct_wirings(driven: &[Face]) -> impl Iterator<Item = Wiring> {
    let orders = ORDERS.iter().filter(|order| {
        let first_beside = order.iter().find(|&&face| face % 3 != 0);
        let first_across = order.iter().find(|&&face| face % 3 == 2);
        order[0] == 0 && first_beside == Some(&1) && first_across == Some(&2)
    });
    let reversals =
        (0..64usize).filter(|set| Face::ALL.iter().all(|face| driven.contains(face) || set >> face.index() & 1 == 0));
    let wiring =
        |order: &[usize; 6], set: usize| Wiring(std::array::from_fn(|at| (Face::ALL[order[at]], set >> at & 1 == 1)));
    reversals.flat_map(move |set| orders.clone().map(move |order| wiring(order, set)))
}

/// One cell of each of the largest areas that change as one, which are stickers.
fn sticker_series(recordings: &[Recording]) -> Vec<Series> {
    let mut sets: Vec<(Series, f32, usize)> = Vec::new();
    for recording in recordings {
        for &cell in recording.changing.iter().step_by(recording.changing.len() / CELLS_SORTED + 1) {
            let series = recording.series(cell);
            let is_alike = |(first, changes, _): &&mut (Series, f32, usize)| {
                first.iter().zip(&series).map(|(&a, &b)| squared_distance(a, b)).sum::<f32>() < ALIKE * changes
            };
            match sets.iter_mut().find(is_alike) {
                Some((.., count)) => *count += 1,
                None => sets.push((series.clone(), series.into_iter().map(square).sum(), 1)),
            }
        }
    }
    // A large dim area is a shadow, or the room.
    let weight = |(_, changes, count): &(Series, f32, usize)| changes.sqrt() * *count as f32;
    sets.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    sets.into_iter().take(WITNESSES).map(|(series, ..)| series).collect()
}

/// Whether most triangles of stickers run the other way round than on their face.
fn is_mirrored(spots: &[Spot]) -> bool {
    let area = |[a, b, c]: [[f32; 2]; 3]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    let views = spots.chunk_by(|a, b| (a.place / 9, a.picture) == (b.place / 9, b.picture));
    let triangles = views.flat_map(|spots| spots.windows(3)).map(|three| [three[0], three[1], three[2]]);
    triangles.map(|three| area(three.map(|spot| spot.at)) * area(three.map(|spot| cell(spot.place % 9)))).sum::<f32>()
        < 0.0
}
