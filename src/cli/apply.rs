//! `cubebot apply`: the cube that some moves make.

use serde_json::json;

use super::net;
use super::output::{Outcome, Output};
use crate::cube::{Cube, parse_moves};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The moves, such as "R U R' U'"
    #[arg(required = true)]
    moves: Vec<String>,
}

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let cube = Cube::SOLVED.after(&parse_moves(&args.moves.join(" "))?);
    out.answer(&json!({ "cube": cube.to_string() }), || {
        format!("{}\n{cube}", net::draw(&cube.stickers(), &net::WESTERN))
    });
    Ok(())
}
