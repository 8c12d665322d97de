//! The tutor's route. It keeps no state and needs no robot: a cube and some moves go in, and the
//! cube after each move and the next hint come out.

use axum::Json;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cube::{Cube, Face, Move, Stickers, parse_moves, spell};
use crate::error::{Code, Failure};
use crate::run::Job;
use crate::solve::{Method, Options, hint};
use crate::web::server::request::{Body, blocking};
use crate::web::server::route::Route;

/// Colours are the letters of the faces that have them on a solved cube, wherever they lie now.
#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Question {
    /// 54 colours. Without them the cube is solved, or random with `scramble`.
    stickers: Option<String>,
    scramble: bool,
    moves: String,
    method: Method,
    cross: Option<char>,
    /// The two colours of the F2L pair to do next.
    pair: Option<String>,
}

pub(crate) fn routes() -> Vec<Route> {
    let handler = async |Body(question): Body<Question>| blocking(|| answer(question)).await;
    vec![Route::post("tutor", "A cube after some moves, and the next hint", handler).takes::<Question>().for_visitors()]
}

fn answer(question: Question) -> Result<Json<Value>, Failure> {
    let start = match &question.stickers {
        Some(text) => Stickers::from_letters(text)
            .ok_or_else(|| Failure::new(Code::Syntax, "`stickers` must be 54 of the letters U, R, F, D, L and B"))?,
        None if question.scramble => Cube::random(&mut rand::rng()).stickers(),
        None => Stickers::SOLVED,
    };
    Cube::from_stickers(&start)?;
    let moves = Job::checked_moves(parse_moves(&question.moves)?)?;
    let mut stickers = start;
    let mut make = |turn: &Move| {
        stickers = stickers.after(&[*turn]);
        json!({ "move": turn.to_string(), "stickers": stickers.to_string() })
    };
    let states: Vec<Value> = moves.iter().map(&mut make).collect();
    let side = |colour: char| Face::ALL.into_iter().find(|&side| stickers.face(side)[4].letter() == colour);
    let pair = question
        .pair
        .and_then(|colours| colours.chars().filter_map(side).map(Face::letter).collect::<String>().parse().ok());
    let options =
        Options { cross: side(question.cross.unwrap_or('U')).unwrap_or(Face::U), pairs: pair.into_iter().collect() };
    let undo: Vec<Move> = moves.iter().rev().map(|turn| turn.inverse()).collect();
    let hint = hint(question.method, &Cube::from_stickers(&stickers)?, &options);
    Ok(Json(json!({ "stickers": stickers.to_string(), "states": states, "undo": spell(&undo), "hint": hint })))
}
