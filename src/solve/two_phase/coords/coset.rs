//! The coordinates of phase 1: the corners' twists, the edges' flips, and where the four edges of the middle slice
//! are.
//!
//! Of the 2,217,093,120 cosets, those that are alike under the 16 upright symmetries share a key.
//! Moves and symmetries act on small parts of a coset separately, and the reduction goes by twist
//! alone. So all the tables here take about 60 KB, and stay in the cache while the search streams
//! its large table through it.

use std::array;
use std::sync::LazyLock;

use super::space::Space;
use super::symmetry::{SYMMETRIES, UPRIGHT};
use super::turns::{TURNS, Turn, TurnSet};
use crate::cube::{Cube, FaceMove};

/// The twists of one layer's four corners.
const LAYER_TWISTS: usize = 81;
/// The first of the four slice edges in `pieces::EDGES`.
const FIRST_SLICE_EDGE: u8 = 8;

/// How many keys there are: 168 classes of twist, with every flip and slice.
pub(in crate::solve) const KEYS: usize = 168 * 2048 * 495;

pub(in crate::solve) static COSETS: LazyLock<Cosets> = LazyLock::new(Cosets::new);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(8))]
pub(in crate::solve) struct Coset {
    /// A byte for the upper corners and one for the lower, each four digits to base 3.
    twists: u32,
    /// Two bits for each place: whether its edge is flipped, and whether that belongs to the slice.
    edges: u32,
}

impl Coset {
    /// Where phase 1 ends.
    pub const GOAL: Coset = Coset { twists: 0, edges: 0b10_10_10_10 << (2 * FIRST_SLICE_EDGE) };

    pub fn of(cube: &Cube) -> Coset {
        let marks = |place: usize| u32::from(cube.flips[place]) | u32::from(cube.edges[place] >= FIRST_SLICE_EDGE) << 1;
        let twists = (0..8).map(|place| u32::from(cube.twists[place]) * twist_weight(place)).sum();
        Coset { twists, edges: (0..12).map(|place| marks(place) << (2 * place)).sum() }
    }

    /// A cube of this coset, as far as `of` can tell: its edges repeat.
    fn sample(self) -> Cube {
        let layer = |place: usize| self.twists & 0xFF << (place / 4 * 8);
        Cube {
            twists: array::from_fn(|place| (layer(place) / twist_weight(place) % 3) as u8),
            flips: array::from_fn(|place| (self.edges >> (2 * place) & 1) as u8),
            edges: array::from_fn(|place| (self.edges >> (2 * place + 1) & 1) as u8 * FIRST_SLICE_EDGE),
            ..Cube::SOLVED
        }
    }

    #[inline(always)]
    fn layers(self) -> [usize; 2] {
        [self.twists as usize & 0xFF, self.twists as usize >> 8]
    }

    /// The edges in four groups of three.
    #[inline(always)]
    fn edge_groups(self) -> [usize; 4] {
        [0, 6, 12, 18].map(|shift| self.edges as usize >> shift & 63)
    }
}

fn twist_weight(place: usize) -> u32 {
    [1, 3, 9, 27][place % 4] << (place / 4 * 8)
}

/// `N` functions from cosets to cosets that move each piece on its own, as tables of what each part
/// of a coset contributes.
pub(in crate::solve) struct Actions<const N: usize> {
    twists: [[[u16; N]; LAYER_TWISTS]; 2],
    edges: [[[u32; N]; 64]; 4],
}

impl<const N: usize> Actions<N> {
    fn new(act: impl Fn(&Cube, usize) -> Cube) -> Box<Self> {
        let images = |twists: u32, edges: u32| -> [Coset; N] {
            let cube = Coset { twists, edges }.sample();
            array::from_fn(|which| Coset::of(&act(&cube, which)))
        };
        // The image of the empty coset goes into the first part. Each other entry follows from an
        // earlier one, by what a single corner or bit changes.
        let empty = images(0, 0);
        let mut actions = Box::new(Actions { twists: [[[0; N]; LAYER_TWISTS]; 2], edges: [[[0; N]; 64]; 4] });
        actions.twists[0][0] = empty.map(|image| image.twists as u16);
        actions.edges[0][0] = empty.map(|image| image.edges);
        for (place, twist) in (0..8).flat_map(|place| [(place, 1), (place, 2)]) {
            let alone = images(twist as u32 * twist_weight(place), 0);
            let weight = twist_weight(place % 4) as usize;
            let change = |which: usize| alone[which].twists.wrapping_sub(empty[which].twists) as u16;
            let table = &mut actions.twists[place / 4];
            for earlier in 0..weight {
                table[twist * weight + earlier] =
                    array::from_fn(|which| table[earlier][which].wrapping_add(change(which)));
            }
        }
        for bit in 0..24 {
            let alone = images(0, 1 << bit);
            let weight = 1 << (bit % 6);
            let table = &mut actions.edges[bit / 6];
            for earlier in 0..weight {
                table[weight + earlier] =
                    array::from_fn(|which| table[earlier][which] ^ alone[which].edges ^ empty[which].edges);
            }
        }
        actions
    }

    #[inline(always)]
    pub fn apply(&self, coset: Coset, which: usize) -> Coset {
        let [upper, lower] = coset.layers();
        let twists = self.twists[0][upper][which].wrapping_add(self.twists[1][lower][which]);
        Coset { twists: twists.into(), edges: self.edges_only(coset, which) }
    }

    #[inline(always)]
    fn edges_only(&self, coset: Coset, which: usize) -> u32 {
        let [a, b, c, d] = coset.edge_groups();
        self.edges[0][a][which] ^ self.edges[1][b][which] ^ self.edges[2][c][which] ^ self.edges[3][d][which]
    }
}

impl Actions<1> {
    /// Making all the moves that make `cube`.
    pub fn then(cube: &Cube) -> Box<Self> {
        Actions::new(|part, _| part.then(cube))
    }
}

#[derive(Clone, Copy, Default)]
struct TwistClass {
    /// The least twists of the class.
    least: u16,
    /// The symmetries that give them, as bits.
    symmetries: u16,
}

pub(in crate::solve) struct Cosets {
    turns: Box<Actions<TURNS>>,
    symmetries: Box<Actions<UPRIGHT>>,
    /// By the lower and the upper layer; the first twist follows from the other seven.
    classes: Box<[[TwistClass; LAYER_TWISTS / 3]; LAYER_TWISTS]>,
}

impl Cosets {
    fn new() -> Cosets {
        let symmetries = Actions::<UPRIGHT>::new(|cube, which| SYMMETRIES[which].cube(cube));
        let mut classes = Box::new([[TwistClass::default(); LAYER_TWISTS / 3]; LAYER_TWISTS]);
        for (lower, upper) in (0..LAYER_TWISTS).flat_map(|lower| (0..LAYER_TWISTS).map(move |upper| (lower, upper))) {
            let coset = Coset { twists: (lower << 8 | upper) as u32, edges: 0 };
            if coset.sample().twists.iter().sum::<u8>().is_multiple_of(3) {
                let images: [u16; UPRIGHT] = array::from_fn(|which| symmetries.apply(coset, which).twists as u16);
                let least = images.into_iter().fold(u16::MAX, u16::min);
                let symmetries = (0..UPRIGHT).map(|which| u16::from(images[which] == least) << which).sum();
                classes[lower][upper / 3] = TwistClass { least, symmetries };
            }
        }
        Cosets { turns: Actions::new(|cube, turn| cube.turned(FaceMove::ALL[turn])), symmetries, classes }
    }

    #[inline(always)]
    fn class(&self, coset: Coset) -> TwistClass {
        let [upper, lower] = coset.layers();
        self.classes[lower][upper / 3]
    }
}

impl Space for Cosets {
    type State = Coset;
    const GOAL: Coset = Coset::GOAL;
    const TURNS: TurnSet = TurnSet::ALL;
    const LEAVING: TurnSet = TurnSet::SIDE_QUARTERS;
    const LONG_WORDS: bool = true;

    #[inline(always)]
    fn after(&self, coset: Coset, turn: Turn) -> Coset {
        self.turns.apply(coset, turn)
    }

    #[inline(always)]
    fn reducing(&self, coset: Coset) -> u16 {
        self.class(coset).symmetries
    }

    #[inline(always)]
    fn key_by(&self, coset: Coset, symmetry: usize) -> u64 {
        u64::from(self.class(coset).least) << 24 | u64::from(self.symmetries.edges_only(coset, symmetry))
    }
}
