//! What is known of the cube in the robot. The daemon owns this value, and lends it to each run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cube::{Cube, Face, Orientation, Stickers};
use crate::vision::{Reading, Rgb};

/// How the cube has come to be known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CubeSource {
    /// A camera has seen it, and it has not been twisted since.
    Seen,
    /// A person has said what it is.
    Told,
    /// It is worked out from the moves since one of those.
    Moves,
}

#[derive(Clone)]
pub(crate) struct KnownCube {
    /// The stickers as they lie in the robot. Each letter stands for a colour, so a centre may have any.
    pub lying: Stickers,
    /// How the person at the page holds it, from how it lies. A robot that cannot turn the whole cube notes here the
    /// rotations that it has been asked for.
    pub held: Orientation,
    pub source: CubeSource,
    /// How each letter's colour looks.
    pub colours: Option<[Rgb; 6]>,
    /// What its latest scan has taught about those colours, for comparing a picture with it.
    pub(super) reading: Option<Reading>,
    /// Its centres were seen or vouched for, and not only assumed.
    pub(super) centres_known: bool,
}

impl KnownCube {
    /// The cube that a person says is there, with U on top and F in front.
    pub fn told(cube: Cube, colours: Option<[Rgb; 6]>) -> KnownCube {
        let held = Orientation::HOME;
        KnownCube {
            lying: cube.stickers(),
            held,
            source: CubeSource::Told,
            colours,
            reading: None,
            centres_known: true,
        }
    }

    pub(super) fn seen(reading: &Reading, centres_known: bool) -> KnownCube {
        KnownCube {
            source: CubeSource::Seen,
            reading: Some(reading.clone()),
            centres_known,
            ..KnownCube::told(reading.cube, Some(reading.colours()))
        }
    }

    /// The cube as it lies, with each face named after its side.
    pub fn cube(&self) -> Cube {
        Cube::from_stickers(&self.lying).expect("moves keep a cube legal")
    }

    /// The stickers as the person at the page holds them.
    pub fn as_held(&self) -> Stickers {
        self.lying.after(&self.held.rotations())
    }

    /// How a person holds it whose own cube has the centres of `stickers`.
    pub(super) fn held_like(&self, stickers: &Stickers) -> Option<Orientation> {
        let centres = |stickers: &Stickers| Face::ALL.map(|side| stickers.face(side)[4]);
        Orientation::all().find(|held| centres(&self.lying.after(&held.rotations())) == centres(stickers))
    }
}
