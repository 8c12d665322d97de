//! Cubes as people type them: 54 stickers in any six symbols, or Reid's twenty pieces.
//!
//! Nothing is guessed silently. A reading names its layout, readings that differ are refused, and
//! an impossible cube is explained in the layout that fits it best.

mod diagnose;
mod labels;
mod layout;
mod reid;
mod symbols;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use super::invisible::plain;
use super::{Cube, CubeError, parse_moves};
use crate::error::Code;
use symbols::Typed;

pub(crate) use layout::Layout;

/// The longest text of one cube, in bytes. A net drawn in box characters takes about 2,500.
pub(crate) const MAX_TEXT: usize = 10_000;

/// A cube, and the layout in which it was read where that had to be found out.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Reading {
    pub cube: Cube,
    /// `None` for Kociemba's order, Reid's notation, labelled faces, a drawn shape, or a layout that was asked for.
    pub inferred: Option<Layout>,
}

/// Reads one cube. Stickers are taken in `layout`, or else in whichever usual layout makes them legal.
pub(crate) fn read(text: &str, layout: Option<Layout>) -> Result<Reading, CubeError> {
    if text.len() > MAX_TEXT {
        return Err(too_long());
    }
    let typed = Typed::split(text);
    if typed.symbols.len() != 54 {
        let cube = reid::read(&plain(text)).unwrap_or_else(|| Err(wrong_length(text, typed.symbols.len())))?;
        return Ok(Reading { cube, inferred: None });
    }
    let given = layout.or(typed.labels.map(Layout::Faces));
    // The first that is listed wins if it is legal.
    let usual = Layout::USUAL.into_iter().filter(|&usual| Some(usual) != typed.shape);
    let layouts: &[Layout] = &given.map_or_else(|| typed.shape.into_iter().chain(usual).collect(), |given| vec![given]);
    let colours = typed.colours().ok_or_else(|| diagnose::counts(&typed, layouts))?;
    let legal: Vec<(Layout, Cube)> =
        layouts.iter().filter_map(|&layout| Some((layout, layout.cube(&colours)?))).collect();
    match legal[..] {
        [] => Err(diagnose::illegal(&typed, &colours, layouts)),
        [(layout, cube), ..] if layout == layouts[0] || layout == Layout::USUAL[0] => {
            Ok(Reading { cube, inferred: Some(layout).filter(|&layout| layout != layouts[0]) })
        }
        [(one, cube), (other, other_cube)] if cube != other_cube => Err(CubeError::new(
            Code::Ambiguous,
            format!(
                "this is the cube {cube} as {}, and {other_cube} as {}; choose with --layout {one} or --layout {other}",
                one.describe(),
                other.describe()
            ),
        )),
        [(layout, cube), ..] => Ok(Reading { cube, inferred: Some(layout) }),
    }
}

/// What `text`, which reads as `cube`, has at the centres of U, R, F, D, L and B. Pieces have no centres.
pub(crate) fn centre_symbols(text: &str, cube: &Cube) -> Option<[String; 6]> {
    let typed = Some(Typed::split(text)).filter(|typed| typed.symbols.len() == 54)?;
    let colours = typed.colours()?;
    let mut layouts = typed.labels.map(Layout::Faces).into_iter().chain(typed.shape).chain(Layout::USUAL);
    let layout = layouts.find(|layout| layout.cube(&colours) == Some(*cube))?;
    Some(std::array::from_fn(|face| typed.symbols[layout.position(9 * face + 4)].clone()))
}

/// The refusal of a text longer than [`MAX_TEXT`].
pub(crate) fn too_long() -> CubeError {
    CubeError::new(
        Code::Limit,
        format!("a cube's text may take {MAX_TEXT} bytes and this is longer; give just its 54 stickers"),
    )
}

fn wrong_length(text: &str, count: usize) -> CubeError {
    let face_sizes: Vec<usize> = symbols::words(text).map(|word| word.chars().count()).collect();
    let odd_face = face_sizes.iter().position(|&size| size != 9).filter(|_| face_sizes.len() == 6);
    let is_moves = || text.contains(['2', '\'', '’']) && parse_moves(text).is_ok();
    let advice = match (count, odd_face) {
        (0, _) => "type 54 stickers, face by face in the order URFDLB, or Reid's 20 pieces".to_owned(),
        _ if is_moves() => "these look like moves, and `cubebot apply` gives the cube that they make".to_owned(),
        (48, _) => "include the six centres".to_owned(),
        (24 | 96 | 150 | 216 | 294, _) => {
            format!("that fits a {0}×{0}×{0} cube, and only 3×3×3 is known", (count / 6).isqrt())
        }
        (_, Some(face)) => format!("group {} has {} where a face has 9", face + 1, face_sizes[face]),
        _ => "type nine for each face, in the order URFDLB".to_owned(),
    };
    CubeError::new(Code::Syntax, format!("a cube has 54 stickers and this has {count}; {advice}"))
}

/// Reads 54 stickers in any six symbols, or Reid's notation. The face order URFDLB wins when it is
/// legal; otherwise ULFRBD and an unfolded net read row by row are tried.
impl FromStr for Cube {
    type Err = CubeError;

    fn from_str(text: &str) -> Result<Cube, CubeError> {
        read(text, None).map(|reading| reading.cube)
    }
}
