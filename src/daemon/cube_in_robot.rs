//! The owner of what lies in the robot. The page, the tutor, races and robots with no camera all ask here.

use rand::RngExt;

use super::api::status::CubeStatus;
use crate::cube::Cube;
use crate::error::{Code, Failure, Problem};
use crate::run::KnownCube;

/// Revisions begin at a random number below this, so that one from before a restart does not pass for a new one.
/// JavaScript's numbers hold it exactly.
const FIRST_REVISIONS: u64 = 1 << 48;

pub(crate) struct CubeInRobot {
    revision: u64,
    known: Option<KnownCube>,
    /// The run that has left it so.
    left_by: Option<u64>,
    /// Nothing has been done to the cube, or said about it, since the program started.
    is_as_put_in: bool,
}

impl Default for CubeInRobot {
    fn default() -> CubeInRobot {
        let revision = rand::rng().random_range(0..FIRST_REVISIONS);
        CubeInRobot { revision, known: None, left_by: None, is_as_put_in: true }
    }
}

impl CubeInRobot {
    pub fn known(&self) -> Option<&KnownCube> {
        self.known.as_ref()
    }

    /// What a robot with no camera scrambles, or makes a pattern of. The first time, it takes the cube to be solved.
    pub fn known_or_new(&self) -> Option<KnownCube> {
        self.known.clone().or_else(|| self.is_as_put_in.then(|| KnownCube::told(Cube::SOLVED, None)))
    }

    pub fn set(&mut self, known: Option<KnownCube>, left_by: Option<u64>) {
        *self = CubeInRobot { revision: self.revision + 1, known, left_by, is_as_put_in: false };
    }

    /// Something may have changed the cube.
    pub fn forget(&mut self) {
        if self.known.is_some() || self.is_as_put_in {
            self.set(None, None);
        }
    }

    /// The same for something that leaves a cube which is new to the robot as it is.
    pub fn forget_if_known(&mut self) {
        if self.known.is_some() {
            self.forget();
        }
    }

    /// Refuses a request that was made for an earlier revision.
    pub fn check_revision(&self, named: Option<u64>) -> Result<(), Failure> {
        let message = "what lies in the robot has changed since this was asked for; look at it again";
        match named {
            Some(revision) if revision != self.revision => {
                Err(Failure::new(Code::State, message).named(Problem::CubeChanged).with("needs", "revision"))
            }
            _ => Ok(()),
        }
    }

    pub fn status(&self) -> CubeStatus {
        let known = self.known.as_ref();
        CubeStatus {
            revision: self.revision,
            lying: known.map(|cube| cube.lying.to_string()),
            held: known.map(|cube| cube.as_held().to_string()),
            colours: known.and_then(|cube| cube.colours),
            source: known.map(|cube| cube.source),
            run: known.and(self.left_by),
        }
    }
}
