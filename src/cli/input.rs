//! Cubes from the command line or from standard input.

use std::io::{self, BufRead};

use super::output::{Outcome, Output};
use crate::cube::Cube;
use crate::failure::Failure;

/// The cube or cubes that a command works on.
#[derive(clap::Args)]
pub(super) struct Cubes {
    /// The cube: 54 stickers or Reid's 20 pieces; `-` reads one cube a line from standard input
    #[arg(required = true, value_name = "CUBE")]
    cube: Vec<String>,
}

impl Cubes {
    /// Calls `answer` for each cube in order. A bad one is reported, and the rest go on.
    pub fn each(&self, out: &Output, mut answer: impl FnMut(Cube) -> Outcome) -> Outcome {
        if self.cube != ["-"] {
            return answer(self.cube.join(" ").parse()?);
        }
        for line in io::stdin().lock().lines().take_while(|_| !out.is_closed()) {
            let line = line.map_err(|error| Failure::new("syntax", error))?;
            if let Err(failure) = line.parse().map_err(Failure::from).and_then(&mut answer) {
                out.fail(&failure);
            }
        }
        Ok(())
    }
}
