//! `cubebot apply`: the cube that some moves make.

use std::path::PathBuf;

use serde_json::json;

use crate::cli::support::input::read_file;
use crate::cli::support::output::{CommandResult, Output};
use crate::cli::support::spelling::{CubeFormat, MoveFormat};
use crate::cube::{Cube, parse_moves};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The moves, such as "R U R' U'"
    #[arg(required_unless_present = "file")]
    moves: Vec<String>,
    /// Read the moves from this file; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "moves")]
    file: Option<PathBuf>,
    /// Start from this cube instead of a solved one
    #[arg(long, value_name = "CUBE")]
    from: Option<String>,
    #[command(flatten)]
    cube_format: CubeFormat,
    #[command(flatten)]
    move_format: MoveFormat,
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let text = args.file.as_deref().map_or_else(|| Ok(args.moves.join(" ")), read_file)?;
    let moves = parse_moves(&text)?;
    let cube = args.from.as_deref().map_or(Ok(Cube::SOLVED), str::parse)?.after(&moves);
    let row = args.cube_format.row(&cube, json!({ "moves": args.move_format.spell(&moves) }));
    out.answer(&row, || args.cube_format.text(&cube));
    Ok(())
}
