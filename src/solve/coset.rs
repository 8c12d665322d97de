//! What phase 1 sees of a cube: the corners' twists, the edges' flips, and where the four edges of
//! the middle slice are.
//!
//! Of the 2,217,093,120 cosets, those that are alike under the 16 upright symmetries share a key.
//! The reduction goes by twist and not by flip and slice, so that its tables fit a Pi's cache.

use std::array;
use std::sync::LazyLock;

use super::symmetry::{SYMMETRIES, UPRIGHT};
use super::turns::{TURNS, Turn, set_bits};
use crate::cube::{Cube, FaceMove};

const TWISTS: usize = 2187;
const FLIPS: usize = 2048;
const SLICES: usize = 495;
/// The first of the four slice edges in `pieces::EDGES`.
const FIRST_SLICE_EDGE: u8 = 8;

/// How many keys there are: 168 classes of twist, with every flip and slice.
pub(super) const KEYS: usize = 168 * FLIPS * SLICES;

pub(super) static COSETS: LazyLock<Cosets> = LazyLock::new(Cosets::new);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Coset {
    twist: u16,
    flip: u16,
    slice: u16,
}

impl Coset {
    /// Where phase 1 ends.
    pub const GOAL: Coset = Coset { twist: 0, flip: 0, slice: 0 };
}

#[derive(Clone, Copy)]
struct TwistClass {
    /// The least twist of the class.
    least: u16,
    /// The symmetries that give it, as bits.
    symmetries: u16,
}

/// How moves and symmetries change each coordinate.
pub(super) struct Cosets {
    numbering: Numbering,
    twist_after: Vec<[u16; TURNS]>,
    flip_after: Vec<[u16; TURNS]>,
    slice_after: Vec<[u16; TURNS]>,
    twist_class: Vec<TwistClass>,
    /// A flip's image is this, changed by the low bits of `slice_image`: a quarter rotation flips
    /// each edge that is in the slice or belongs there, but not both.
    flip_image: Vec<[u16; UPRIGHT]>,
    slice_image: Vec<[u32; UPRIGHT]>,
}

impl Cosets {
    fn new() -> Cosets {
        let numbering = Numbering::new();
        let twists: Vec<Cube> = numbering.twists.iter().map(|&twists| Cube { twists, ..Cube::SOLVED }).collect();
        let flips: Vec<Cube> = (0..FLIPS as u16).map(with_flip).collect();
        let slices: Vec<Cube> = numbering.slice_places.iter().map(|&places| with_slice(places)).collect();
        let after = |cubes: &[Cube], part: fn(Coset) -> u16| {
            cubes.iter().map(|cube| FaceMove::ALL.map(|turn| part(numbering.coset(&cube.turned(turn))))).collect()
        };
        let images =
            |cube: &Cube| -> [Coset; UPRIGHT] { array::from_fn(|at| numbering.coset(&SYMMETRIES[at].cube(cube))) };
        let class = |images: [Coset; UPRIGHT]| {
            let least = images.iter().map(|image| image.twist).fold(u16::MAX, u16::min);
            TwistClass { least, symmetries: (0..UPRIGHT).map(|at| u16::from(images[at].twist == least) << at).sum() }
        };
        let slice_and_flip = |image: Coset| u32::from(image.slice) << 11 | u32::from(image.flip);
        Cosets {
            twist_after: after(&twists, |coset| coset.twist),
            flip_after: after(&flips, |coset| coset.flip),
            slice_after: after(&slices, |coset| coset.slice),
            twist_class: twists.iter().map(|cube| class(images(cube))).collect(),
            flip_image: flips.iter().map(|cube| images(cube).map(|image| image.flip)).collect(),
            slice_image: slices.iter().map(|cube| images(cube).map(slice_and_flip)).collect(),
            numbering,
        }
    }

    #[inline]
    pub fn after(&self, coset: Coset, turn: Turn) -> Coset {
        Coset {
            twist: self.twist_after[usize::from(coset.twist)][turn],
            flip: self.flip_after[usize::from(coset.flip)][turn],
            slice: self.slice_after[usize::from(coset.slice)][turn],
        }
    }

    /// The key under which to look `coset` up, and the symmetry that leads to it.
    #[inline]
    pub fn key(&self, coset: Coset) -> (u64, usize) {
        let class = self.twist_class[usize::from(coset.twist)];
        let symmetry = class.symmetries.trailing_zeros() as usize % UPRIGHT;
        (self.key_by(coset, class, symmetry), symmetry)
    }

    /// Every key that `coset` and its images have: more than one where the twist is symmetric.
    #[inline]
    pub fn keys(&self, coset: Coset) -> impl Iterator<Item = (u64, usize)> {
        let class = self.twist_class[usize::from(coset.twist)];
        set_bits(class.symmetries.into()).map(move |symmetry| (self.key_by(coset, class, symmetry), symmetry))
    }

    #[inline]
    fn key_by(&self, coset: Coset, class: TwistClass, symmetry: usize) -> u64 {
        let flip = self.flip_image[usize::from(coset.flip)][symmetry];
        let edges = self.slice_image[usize::from(coset.slice)][symmetry] ^ u32::from(flip);
        u64::from(class.least) << 20 | u64::from(edges)
    }

    /// The coset after all the moves that make `cube`.
    pub fn then(&self, coset: Coset, cube: &Cube) -> Coset {
        let twists = &self.numbering.twists[usize::from(coset.twist)];
        let twist = |place: usize| (twists[usize::from(cube.corners[place])] + cube.twists[place]) % 3;
        // Flips and slice places move together, in the two halves of a word.
        let marks =
            u32::from(all_flips(coset.flip)) << 16 | u32::from(self.numbering.slice_places[usize::from(coset.slice)]);
        let moved: u32 = (0..12).map(|place| (marks >> cube.edges[place] & 0x1_0001) << place).sum();
        Coset {
            twist: twist_number(twist),
            flip: (moved >> 16) as u16 % FLIPS as u16 ^ bits(11, |place| cube.flips[place] == 1),
            slice: self.numbering.slice_numbers[moved as usize & 0xFFF],
        }
    }
}

/// The meaning of the twist and slice coordinates.
struct Numbering {
    twists: Vec<[u8; 8]>,
    /// For each slice coordinate, the places of the slice edges as bits; and the other way round.
    slice_places: Vec<u16>,
    slice_numbers: Vec<u16>,
}

impl Numbering {
    fn new() -> Numbering {
        let twists = (0..TWISTS).map(|number| {
            let mut twists: [u8; 8] = array::from_fn(|place| (number / 3usize.pow(place as u32) % 3) as u8);
            twists[7] = (3 - twists.iter().sum::<u8>() % 3) % 3;
            twists
        });
        let slice_places: Vec<u16> = (0..1 << 12).rev().filter(|places: &u16| places.count_ones() == 4).collect();
        let mut slice_numbers = vec![0; 1 << 12];
        for (number, &places) in slice_places.iter().enumerate() {
            slice_numbers[usize::from(places)] = number as u16;
        }
        Numbering { twists: twists.collect(), slice_places, slice_numbers }
    }

    #[inline]
    fn coset(&self, cube: &Cube) -> Coset {
        Coset {
            twist: twist_number(|place| cube.twists[place]),
            flip: bits(11, |place| cube.flips[place] == 1),
            slice: self.slice_numbers[usize::from(bits(12, |place| cube.edges[place] >= FIRST_SLICE_EDGE))],
        }
    }
}

fn twist_number(twist: impl Fn(usize) -> u8) -> u16 {
    (0..7).rev().fold(0, |number, place| number * 3 + u16::from(twist(place)))
}

fn bits(count: usize, is_set: impl Fn(usize) -> bool) -> u16 {
    (0..count).map(|place| u16::from(is_set(place)) << place).sum()
}

/// The twelfth flip follows from the other eleven.
fn all_flips(flip: u16) -> u16 {
    flip | (flip.count_ones() as u16 % 2) << 11
}

fn with_flip(flip: u16) -> Cube {
    Cube { flips: array::from_fn(|place| (all_flips(flip) >> place & 1) as u8), ..Cube::SOLVED }
}

fn with_slice(places: u16) -> Cube {
    let edges = array::from_fn(|place| {
        let earlier = (places & ((1 << place) - 1)).count_ones() as u8;
        if places >> place & 1 == 1 { FIRST_SLICE_EDGE + earlier } else { place as u8 - earlier }
    });
    Cube { edges, ..Cube::SOLVED }
}
