//! The moves of a self-calibration, and where they carry each sticker.

use std::array;
use std::sync::LazyLock;

use crate::cube::{Face, FaceMove, Places};

/// With the look at the solved cube, 36 looks: about six at each colour in each place.
const GROUPS: usize = 35;

/// For each place, the place that its sticker had on the solved cube.
pub(super) type Origins = [u8; 54];

/// What each of [`FaceMove::ALL`] makes of a solved cube.
static MOVED: LazyLock<[Origins; 18]> = LazyLock::new(|| {
    FaceMove::ALL.map(|turn| {
        let back = [turn.inverse().into()];
        array::from_fn(|at| {
            let origin = Places::from_iter([at]).after(&back);
            (0..54).find(|&from| origin.contains(from)).unwrap_or(at) as u8
        })
    })
});

fn after(origins: Origins, turn: FaceMove) -> Origins {
    MOVED[turn.index()].map(|from| origins[usize::from(from)])
}

/// The cube in each look: solved, and then after each group, when each move really does `made`.
pub(super) fn cube_states(groups: &[Vec<FaceMove>], made: impl Fn(FaceMove) -> FaceMove) -> Vec<Origins> {
    let mut cubes = vec![array::from_fn(|at| at as u8)];
    for group in groups {
        cubes.push(group.iter().map(|&turn| made(turn)).fold(cubes[cubes.len() - 1], after));
    }
    cubes
}

/// The groups of moves to make, with a look before the first and after each. Each of the first turns
/// one motor alone, which shows a dead one. The rest bring each place the colours that it has lacked.
pub(crate) fn lesson(driven: &[Face]) -> Vec<Vec<FaceMove>> {
    let faces = Face::ALL.into_iter().filter(|face| driven.contains(face));
    let turns: Vec<FaceMove> =
        faces.clone().flat_map(|face| [1, 3].map(|quarters| FaceMove::new(face, quarters))).flatten().collect();
    let mut groups: Vec<Vec<FaceMove>> = faces.map(|face| Vec::from_iter(FaceMove::new(face, 1))).collect();
    let next = |last: FaceMove| turns.iter().copied().filter(move |turn| turn.face() != last.face());
    while let Some(&last) = groups.last().and_then(|group| group.last()).filter(|_| groups.len() < GROUPS) {
        let cubes = cube_states(&groups, |turn| turn);
        let mut shown = [[0u32; 6]; 54];
        cubes
            .iter()
            .flat_map(|cube| cube.iter().enumerate())
            .for_each(|(at, from)| shown[at][usize::from(from / 9)] += 1);
        let novelty = |group: &[FaceMove; 3]| -> u32 {
            let cube = group.iter().copied().fold(cubes[cubes.len() - 1], after);
            cube.iter().zip(&shown).map(|(from, shown)| 4096 >> shown[usize::from(from / 9)].min(12)).sum()
        };
        let triples = next(last).flat_map(|a| next(a).flat_map(move |b| next(b).map(move |c| [a, b, c])));
        let Some(best) = triples.max_by_key(novelty) else { break };
        groups.push(best.into());
    }
    groups
}
