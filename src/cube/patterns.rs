//! Patterns that cubers know by name.

use super::{Cube, parse_moves};

/// Each pattern, with the customary moves that make it from a solved cube.
const PATTERNS: [(&str, &str); 10] = [
    ("checkerboard", "U2 D2 F2 B2 L2 R2"),
    ("superflip", "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2"),
    ("cube-in-cube", "F L F U' R U F2 L2 U' L' B D' B' L2 U"),
    ("cube-in-cube-in-cube", "U' L' U' F' R2 B' R F U B2 U B' L U' F U R F'"),
    ("six-spots", "U D' R L' F B' U D'"),
    ("four-spots", "F2 B2 U D' R2 L2 U D'"),
    ("stripes", "F U F R L2 B D' R D2 L D' B R2 L F U F"),
    ("anaconda", "L U B' U' R L' B R' F B' D R D' F'"),
    ("python", "F2 R' B' U R' L F' L F' B D' R B L2"),
    ("tetris", "L R F B U' D' L' R'"),
];

/// The names that [`named`] knows.
pub(crate) const NAMES: [&str; PATTERNS.len()] = {
    let mut names = [""; PATTERNS.len()];
    let mut at = 0;
    while at < names.len() {
        names[at] = PATTERNS[at].0;
        at += 1;
    }
    names
};

/// The pattern called `name`, in any letter case and with or without spaces or hyphens.
pub(crate) fn named(name: &str) -> Option<Cube> {
    let plain = |name: &str| name.to_lowercase().replace(|c: char| c.is_whitespace() || c == '-' || c == '_', "");
    let wanted = plain(name);
    let (_, moves) = PATTERNS.iter().find(|(known, _)| plain(known) == wanted)?;
    Some(Cube::SOLVED.after(&parse_moves(moves).expect("the patterns are well spelt")))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::cube::Face;

    fn every_face(name: &str, holds: impl Fn([Face; 9]) -> bool) -> bool {
        Face::ALL.into_iter().all(|side| holds(named(name).unwrap().stickers().face(side)))
    }

    #[test]
    fn every_name_gives_a_cube_of_its_own() {
        let cubes: HashSet<Cube> = NAMES.iter().map(|name| named(name).unwrap()).collect();
        assert_eq!(cubes.len(), NAMES.len());
        assert_eq!(named(" Cube In_CUBE"), named("cube-in-cube"));
        assert_eq!(named("cube"), None);
    }

    #[test]
    fn patterns_look_like_their_names() {
        assert_eq!(named("superflip"), Some(Cube { flips: [1; 12], ..Cube::SOLVED }));
        assert!(every_face("checkerboard", |face| (0..9).all(|at| (face[at] == face[4]) == (at % 2 == 0))));
        assert!(every_face("six spots", |face| face[0] != face[4] && (0..9).all(|at| at == 4 || face[at] == face[0])));
        let sizes = |face: [Face; 9]| face.map(|colour| face.iter().filter(|&&other| other == colour).count());
        assert!(every_face("cube in cube", |face| sizes(face).iter().all(|size| [4, 5].contains(size))));
        assert!(every_face("cube in cube in cube", |face| sizes(face).iter().all(|size| [1, 3, 5].contains(size))));
    }
}
