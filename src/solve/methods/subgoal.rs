//! Finds the shortest moves to a partial goal, from a complete table of distances.
//!
//! The goal is described by two features of the cube. A move must change each feature in a way that
//! depends on that feature alone, and the goal is reached when both are as on a solved cube.

use std::collections::HashMap;

use crate::cube::{Cube, FaceMove};

const UNREACHED: u8 = u8::MAX;

/// Some aspect of a cube, packed into a number.
pub(super) type Feature = fn(&Cube) -> u64;

/// Packs up to sixteen values below 16.
pub(super) fn pack(values: impl IntoIterator<Item = u8>) -> u64 {
    values.into_iter().fold(0, |packed, value| packed << 4 | u64::from(value))
}

/// The values that a feature can take, numbered from 0 for solved, and what each move does to them.
struct Coordinate {
    feature: Feature,
    numbers: HashMap<u64, u16>,
    /// By number, and then by move.
    moved: Vec<u16>,
}

impl Coordinate {
    fn new(feature: Feature, moves: &[FaceMove]) -> Coordinate {
        let mut examples = vec![Cube::SOLVED];
        let mut numbers = HashMap::from([(feature(&Cube::SOLVED), 0)]);
        let mut moved = Vec::new();
        while let Some(&example) = examples.get(moved.len() / moves.len()) {
            for next in moves.iter().map(|&turn| example.turned(turn)) {
                moved.push(*numbers.entry(feature(&next)).or_insert_with(|| {
                    examples.push(next);
                    u16::try_from(examples.len() - 1).expect("features take few values")
                }));
            }
        }
        Coordinate { feature, numbers, moved }
    }

    fn of(&self, cube: &Cube) -> usize {
        usize::from(self.numbers[&(self.feature)(cube)])
    }
}

pub(super) struct Subgoal {
    moves: Vec<FaceMove>,
    major: Coordinate,
    minor: Coordinate,
    distances: Vec<u8>,
}

impl Subgoal {
    /// Tabulates every state that `moves` can reach, breadth first.
    pub fn new(moves: Vec<FaceMove>, features: [Feature; 2]) -> Subgoal {
        let [major, minor] = features.map(|feature| Coordinate::new(feature, &moves));
        let width = minor.numbers.len();
        let mut distances = vec![UNREACHED; major.numbers.len() * width];
        distances[0] = 0;
        let mut frontier = vec![(0u16, 0u16)];
        for distance in 1..UNREACHED {
            for (a, b) in std::mem::take(&mut frontier) {
                let row = |number: u16| usize::from(number) * moves.len()..(usize::from(number) + 1) * moves.len();
                for (&a, &b) in major.moved[row(a)].iter().zip(&minor.moved[row(b)]) {
                    let known = &mut distances[usize::from(a) * width + usize::from(b)];
                    if *known == UNREACHED {
                        *known = distance;
                        frontier.push((a, b));
                    }
                }
            }
        }
        Subgoal { moves, major, minor, distances }
    }

    /// The fewest moves to the goal. The table's moves must be able to take `cube` there.
    pub fn distance(&self, cube: &Cube) -> u8 {
        self.distances[self.major.of(cube) * self.minor.numbers.len() + self.minor.of(cube)]
    }

    /// A shortest way to the goal. Asked again after its first move, it gives the rest.
    pub fn solve(&self, mut cube: Cube) -> Vec<FaceMove> {
        let distance = self.distance(&cube);
        let closer = |left: u8| {
            let turn = *self.moves.iter().find(|&&turn| self.distance(&cube.turned(turn)) == left)?;
            cube = cube.turned(turn);
            Some(turn)
        };
        (0..distance).rev().map_while(closer).collect()
    }

    /// How many states lie at each distance.
    #[cfg(test)]
    pub fn counts_by_distance(&self) -> Vec<usize> {
        let at = |distance| self.distances.iter().filter(|&&known| known == distance).count();
        (0..UNREACHED).map(at).take_while(|&count| count > 0).collect()
    }
}
