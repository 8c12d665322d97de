//! Draws a cube as an unfolded net on the terminal.

use console::Style;

use crate::cube::{Face, Stickers};

/// Red, green and blue of each face's colour, in the order of `Face::ALL`.
pub(crate) type Palette = [[u8; 3]; 6];

/// White on top and green in front.
pub(crate) const WESTERN: Palette =
    [[255, 255, 255], [215, 0, 0], [0, 175, 95], [255, 215, 0], [255, 135, 0], [0, 95, 215]];

/// Nine lines of letters, on their colours where the terminal shows colour.
pub(crate) fn draw(stickers: &Stickers, palette: &Palette) -> String {
    draw_partly(|sticker| Some(stickers.0[sticker]), palette)
}

/// The same, with a dot for each sticker to which `colour_of` gives no colour.
pub(crate) fn draw_partly(colour_of: impl Fn(usize) -> Option<Face>, palette: &Palette) -> String {
    use Face::*;
    let bands = [vec![None, Some(U)], vec![Some(L), Some(F), Some(R), Some(B)], vec![None, Some(D)]];
    let cell = |sticker: usize| match colour_of(sticker) {
        Some(colour) => on(palette[colour.index()]).apply_to(format!(" {colour} ")).to_string(),
        None => " . ".to_owned(),
    };
    let cells = |side: Option<Face>, row: usize| match side {
        Some(side) => (0..3).map(|column| cell(side.index() * 9 + row * 3 + column)).collect(),
        None => " ".repeat(9),
    };
    let line = |at: usize| bands[at / 3].iter().map(|&side| cells(side, at % 3)).collect::<Vec<_>>().join(" ");
    (0..9).map(line).collect::<Vec<_>>().join("\n")
}

/// Black letters on the nearest colour of the terminal's 6×6×6 cube, which more terminals show
/// than true colour.
fn on(rgb: [u8; 3]) -> Style {
    let [red, green, blue] = rgb.map(|value| value.saturating_sub(35) / 40);
    Style::new().color256(16).on_color256(16 + 36 * red + 6 * green + blue)
}
