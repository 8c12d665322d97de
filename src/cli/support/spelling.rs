//! The flags that choose how cubes and moves are printed.

use std::io::{self, IsTerminal};

use serde_json::Value;

use super::net;
use crate::cube::{Cube, Move, spell};

#[derive(clap::Args)]
pub(crate) struct CubeFormat {
    /// How to print cubes [default: facelets, below a net on a terminal]
    #[arg(long)]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// 54 letters in the face order URFDLB
    Facelets,
    /// Reid's 20 pieces
    Reid,
    /// An unfolded net, in colour on a terminal
    Net,
}

impl CubeFormat {
    pub fn is_chosen(&self) -> bool {
        self.format.is_some()
    }

    pub fn text(&self, cube: &Cube) -> String {
        let net = || net::draw(&cube.stickers(), &net::WESTERN);
        match self.format {
            None if io::stdout().is_terminal() => format!("{}\n{cube}", net()),
            None | Some(Format::Facelets) => cube.to_string(),
            Some(Format::Reid) => cube.to_reid(),
            Some(Format::Net) => net(),
        }
    }

    /// The object `row` with `cube` added: always as facelets, and as `reid` too on request.
    pub fn row(&self, cube: &Cube, mut row: Value) -> Value {
        row["cube"] = cube.to_string().into();
        if self.format == Some(Format::Reid) {
            row["reid"] = cube.to_reid().into();
        }
        row
    }
}

#[derive(clap::Args)]
pub(crate) struct MoveFormat {
    /// How to print moves
    #[arg(long, default_value = "singmaster")]
    notation: Notation,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Notation {
    /// U U' U2
    Singmaster,
    /// U+ U- U2
    PlusMinus,
}

impl MoveFormat {
    pub fn spell<M: Copy + Into<Move>>(&self, moves: &[M]) -> String {
        let moves = moves.iter().map(|&turn| turn.into());
        let signed = |turn: Move| format!("{}{}", turn.layer(), ["+", "2", "-"][usize::from(turn.quarters()) - 1]);
        match self.notation {
            Notation::Singmaster => spell(&moves.collect::<Vec<Move>>()),
            Notation::PlusMinus => spell(&moves.map(signed).collect::<Vec<_>>()),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;
    use proptest::prelude::*;

    use super::*;
    use crate::cube::FaceMove;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        /// Cubes near to solved are legal in the most layouts.
        #[test]
        fn every_format_reads_back(moves in prop_oneof![0..4usize, Just(40)].prop_flat_map(|count| {
            prop::collection::vec(prop::sample::select(&FaceMove::ALL[..]), count)
        })) {
            let cube = Cube::SOLVED.after(&moves);
            for &format in Format::value_variants() {
                let text = CubeFormat { format: Some(format) }.text(&cube);
                prop_assert_eq!(console::strip_ansi_codes(&text).parse(), Ok(cube));
            }
        }
    }
}
