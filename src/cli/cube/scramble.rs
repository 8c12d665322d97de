//! `cubebot scramble`: fair scrambles.

use std::io::{self, IsTerminal};

use serde_json::json;

use crate::cli::support::output::{CommandResult, Output};
use crate::cli::support::spelling::{CubeFormat, MoveFormat};
use crate::solve::scramble::{Scramble, generator};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Make this many random moves, instead of drawing a cube uniformly from all there are
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=10_000))]
    moves: Option<u16>,
    /// How many scrambles to make
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u32,
    /// Make the same scrambles whenever this number is given
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    cube_format: CubeFormat,
    #[command(flatten)]
    move_format: MoveFormat,
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let mut rng = generator(args.seed);
    for _ in (0..args.count).take_while(|_| !out.is_closed()) {
        let Scramble { moves, cube } = match args.moves {
            Some(count) => Scramble::random_moves(count.into(), &mut rng),
            None => Scramble::random_state(&mut rng),
        };
        let moves = args.move_format.spell(&moves);
        out.answer(&args.cube_format.row(&cube, json!({ "moves": moves })), || {
            let shows_cube = (args.count == 1 && io::stdout().is_terminal()) || args.cube_format.is_chosen();
            if shows_cube { format!("{moves}\n{}", args.cube_format.text(&cube)) } else { moves }
        });
    }
    Ok(())
}
