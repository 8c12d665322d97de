//! Decides whether 54 stickers make a solvable cube, and if not, which pieces are at fault.

use super::pieces::{CORNER_STICKERS, CORNERS, EDGE_STICKERS, EDGES, is_odd, piece_name};
use super::{Cube, Face, Stickers, sticker_name};
use crate::error::{Code, Failure};

/// Why some text or some stickers are no solvable cube. It prints the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct CubeError {
    pub(crate) kind: Code,
    pub(super) message: String,
    pub(super) suggestion: Option<Cube>,
    /// The stickers at fault, where some are more so than others.
    pub(super) stickers: Vec<usize>,
}

impl CubeError {
    pub(super) fn new(kind: Code, message: impl Into<String>) -> CubeError {
        CubeError { kind, message: message.into(), suggestion: None, stickers: Vec::new() }
    }

    /// The kind of fault: `syntax`, `limit`, `counts`, `pieces`, `twist`, `flip`, `parity`,
    /// `turned` or `ambiguous`.
    pub fn code(&self) -> &'static str {
        self.kind.into()
    }

    /// For `turned`, the cube that results when the faces are turned upright.
    pub fn suggestion(&self) -> Option<Cube> {
        self.suggestion
    }
}

impl From<CubeError> for Failure {
    fn from(error: CubeError) -> Failure {
        let failure = Failure::new(error.kind, &error);
        let failure = if error.stickers.is_empty() { failure } else { failure.with("stickers", error.stickers) };
        error.suggestion.into_iter().fold(failure, |failure, cube| failure.with("cube", cube.to_string()))
    }
}

/// What stands in each place of one kind: the piece and its turn, or `None` for no real piece.
type Found<const N: usize> = [Option<(u8, u8)>; N];

fn find<const SIDES: usize, const N: usize>(
    stickers: &Stickers,
    places: &[[usize; SIDES]; N],
    pieces: &[[Face; SIDES]; N],
) -> Found<N> {
    places.map(|place| {
        let mut candidates = (0..N).flat_map(|piece| (0..SIDES).map(move |turn| (piece, turn)));
        let fits = |&(piece, turn): &(usize, usize)| {
            (0..SIDES).all(|side| stickers.0[place[(side + turn) % SIDES]] == pieces[piece][side])
        };
        candidates.find(fits).map(|(piece, turn)| (piece as u8, turn as u8))
    })
}

/// Describes each place that holds no real piece, or one that stands in an earlier place too.
fn faults<const SIDES: usize, const N: usize>(
    stickers: &Stickers,
    places: &[[usize; SIDES]; N],
    pieces: &[[Face; SIDES]; N],
) -> Vec<(String, Vec<usize>)> {
    let found = find(stickers, places, pieces).map(|found| found.map(|(piece, _)| piece));
    let kind = if SIDES == 3 { "corner" } else { "edge" };
    let describe = |place: usize| {
        let mut blamed = places[place].to_vec();
        let fault = match found[place] {
            None => "which no cube has".to_owned(),
            piece => {
                let first = found[..place].iter().position(|&other| other == piece)?;
                blamed.extend(places[first]);
                format!("like the one at {}", piece_name(&pieces[first]))
            }
        };
        let words = format!(
            "the {kind} at {} (stickers {}) has the colours of {}, {fault}",
            piece_name(&pieces[place]),
            places[place].map(sticker_name).join(" "),
            piece_name(&places[place].map(|at| stickers.0[at])),
        );
        Some((words, blamed))
    };
    (0..N).filter_map(describe).collect()
}

/// Describes each bad piece of stickers that are named after their centres, and gives the stickers at fault.
fn all_faults(stickers: &Stickers) -> (Vec<String>, Vec<Vec<usize>>) {
    faults(stickers, &CORNER_STICKERS, &CORNERS).into_iter().chain(faults(stickers, &EDGE_STICKERS, &EDGES)).unzip()
}

pub(super) fn bad_pieces(stickers: &Stickers) -> Vec<String> {
    all_faults(stickers).0
}

/// The pieces of stickers that are named after their centres, if each exists exactly once. The
/// result may still be twisted, flipped or swapped.
pub(super) fn assemble(stickers: &Stickers) -> Option<Cube> {
    fn split<const N: usize>(found: Found<N>) -> Option<([u8; N], [u8; N])> {
        let seen = found.iter().try_fold(0u16, |seen, found| Some(seen | 1 << found.as_ref()?.0))?;
        let found = found.map(Option::unwrap_or_default);
        (seen.count_ones() as usize == N).then(|| (found.map(|(piece, _)| piece), found.map(|(_, turn)| turn)))
    }
    let (edges, flips) = split(find(stickers, &EDGE_STICKERS, &EDGES))?;
    let (corners, twists) = split(find(stickers, &CORNER_STICKERS, &CORNERS))?;
    Some(Cube { corners, twists, edges, flips })
}

/// The cube that stickers named after their centres show, if it can be solved. Quick to refuse.
pub(super) fn legal(stickers: &Stickers) -> Option<Cube> {
    let axis = |sticker: usize| stickers.0[sticker].index() % 3;
    if EDGE_STICKERS.iter().any(|&[one, other]| axis(one) == axis(other)) {
        return None;
    }
    assemble(stickers).filter(|cube| check_laws(cube).is_ok())
}

/// A fault of the places for which `is_odd_one` holds, told by `of_those` if they are exactly `count`. On a
/// scrambled cube no piece is more at fault than another, and it is told by `of_any`.
fn blame<const SIDES: usize>(
    kind: Code,
    (places, stickers): (&[[Face; SIDES]], &[[usize; SIDES]]),
    (count, is_odd_one): (usize, impl Fn(usize) -> bool),
    of_those: impl FnOnce(String) -> String,
    of_any: &str,
) -> CubeError {
    let odd: Vec<usize> = (0..places.len()).filter(|&at| is_odd_one(at)).collect();
    if odd.len() != count {
        return CubeError::new(kind, of_any);
    }
    let names: Vec<String> = odd.iter().map(|&at| piece_name(&places[at])).collect();
    let stickers = odd.iter().flat_map(|&at| stickers[at]).collect();
    CubeError { stickers, ..CubeError::new(kind, of_those(names.join(" and "))) }
}

/// Checks the three laws that moves cannot break.
pub(super) fn check_laws(cube: &Cube) -> Result<(), CubeError> {
    let corners = (&CORNERS[..], &CORNER_STICKERS[..]);
    let edges = (&EDGES[..], &EDGE_STICKERS[..]);
    let twist = cube.twists.iter().sum::<u8>() % 3;
    if twist != 0 {
        let (way, back) = if twist == 1 { ("clockwise", "anticlockwise") } else { ("anticlockwise", "clockwise") };
        let of_one = |place| format!("the corner at {place} is twisted {way}; twist it back by hand");
        let of_any = format!("a corner is twisted; twist any one corner, such as URF, {back} by hand");
        return Err(blame(Code::Twist, corners, (1, |at| cube.twists[at] != 0), of_one, &of_any));
    }
    if cube.flips.iter().sum::<u8>() % 2 != 0 {
        let of_one = |place| format!("the edge at {place} is flipped; take it out and put it back the other way");
        let of_any = "an edge is flipped; take any one edge out, such as UF, and put it back the other way";
        return Err(blame(Code::Flip, edges, (1, |at| cube.flips[at] != 0), of_one, of_any));
    }
    let of_two = |places| format!("the pieces at {places} are swapped; take them out and swap them back");
    let of_any = "two pieces are swapped; take any two edges out, such as UF and UR, and swap them";
    match (is_odd(&cube.corners), is_odd(&cube.edges)) {
        (false, true) => Err(blame(Code::Parity, edges, (2, |at| usize::from(cube.edges[at]) != at), of_two, of_any)),
        (true, false) => {
            Err(blame(Code::Parity, corners, (2, |at| usize::from(cube.corners[at]) != at), of_two, of_any))
        }
        _ => Ok(()),
    }
}

impl Cube {
    /// The cube that `stickers` show, in any colour scheme.
    pub(crate) fn from_stickers(stickers: &Stickers) -> Result<Cube, CubeError> {
        let stickers = stickers.by_centres().ok_or_else(|| {
            CubeError::new(Code::Pieces, "two centres have the same colour; check the middle sticker of each face")
        })?;
        let cube = assemble(&stickers).ok_or_else(|| {
            let (pieces, blamed) = all_faults(&stickers);
            let message = format!("{}. Check those stickers, and the order of the faces", pieces.join("; "));
            CubeError { stickers: blamed.concat(), ..CubeError::new(Code::Pieces, message) }
        })?;
        check_laws(&cube).map(|()| cube)
    }
}
