//! A look holds the colours that were seen at some of the cube's 54 places, from any cameras and poses.

use std::array;
use std::collections::BTreeMap;

use super::Rgb;
use super::grid::CENTRE;
use super::patch::Patch;
use crate::cube::Places;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Look {
    pub(super) patches: [Option<Patch>; 54],
    /// The width and height of each picture that was sampled at spots, by its number.
    pub(super) sizes: BTreeMap<usize, [u32; 2]>,
    /// The places in pictures that show no sharp cube at their spots.
    pub(super) blurred: Places,
}

/// The six places that no move changes.
pub(super) fn centres() -> Places {
    (CENTRE..54).step_by(9).collect()
}

impl Look {
    pub const EMPTY: Look = Look { patches: [None; 54], sizes: BTreeMap::new(), blurred: Places::NONE };

    pub fn places(&self) -> Places {
        (0..54).filter(|&at| self.patches[at].is_some()).collect()
    }

    /// Each place's colour as the picture has it.
    pub fn colours(&self) -> [Option<Rgb>; 54] {
        self.patches.map(|patch| patch.map(|patch| patch.colour))
    }

    /// Both looks as one. Where both show a place, `later` counts.
    pub fn and(&self, later: &Look) -> Look {
        Look {
            patches: array::from_fn(|at| later.patches[at].or(self.patches[at])),
            sizes: self.sizes.iter().chain(&later.sizes).map(|(&number, &size)| (number, size)).collect(),
            blurred: self.blurred & !later.places() | later.blurred,
        }
    }

    pub fn without(&self, places: Places) -> Look {
        let patches = array::from_fn(|at| self.patches[at].filter(|_| !places.contains(at)));
        Look { patches, sizes: self.sizes.clone(), blurred: self.blurred & !places }
    }

    /// Whether it was sampled at a calibration's spots, and not from faces that were searched for.
    pub(super) fn is_at_spots(&self) -> bool {
        !self.sizes.is_empty()
    }

    /// The look face by face, since the stickers of one face share their light.
    pub(super) fn by_face(&self) -> &[[Option<Patch>; 9]] {
        self.patches.as_chunks().0
    }
}
