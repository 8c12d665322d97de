//! What a display shows, and how that is laid out at any size.

use std::convert::Infallible;

use embedded_graphics::mono_font::iso_8859_1::{FONT_5X8, FONT_6X10, FONT_7X13_BOLD, FONT_10X20};
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Baseline, Text};

/// Where the faces U R F D L B lie in the unfolded net, in faces from its top left.
const NET: [(i32, i32); 6] = [(1, 0), (2, 1), (1, 1), (1, 2), (0, 1), (3, 1)];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Screen {
    /// One word, such as the state.
    pub headline: String,
    pub timer: String,
    /// What is wrong. It takes the scan's place.
    pub trouble: Option<String>,
    /// The nine colours of each face that has been seen.
    pub faces: [Option<[[u8; 3]; 9]>; 6],
    pub address: String,
}

pub(super) struct Canvas {
    size: Size,
    pixels: Vec<Rgb565>,
}

impl Canvas {
    pub fn new(size: Size) -> Canvas {
        Canvas { size, pixels: vec![Rgb565::BLACK; (size.width * size.height) as usize] }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Rgb565]> {
        self.pixels.chunks(self.size.width as usize)
    }

    /// A quarter turn clockwise.
    pub fn turned(&self) -> Canvas {
        let width = self.size.width as usize;
        let height = self.size.height as usize;
        let pixels = (0..width).flat_map(|x| (0..height).rev().map(move |y| self.pixels[y * width + x])).collect();
        Canvas { size: Size::new(self.size.height, self.size.width), pixels }
    }

    fn write(&mut self, text: &str, at: Point, font: &MonoFont) {
        let Ok(_) = Text::with_baseline(text, at, MonoTextStyle::new(font, Rgb565::WHITE), Baseline::Top).draw(self);
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let whole = self.bounding_box();
        for Pixel(at, colour) in pixels.into_iter().filter(|pixel| whole.contains(pixel.0)) {
            self.pixels[at.y as usize * self.size.width as usize + at.x as usize] = colour;
        }
        Ok(())
    }
}

/// `text` in lines of at most `columns` characters, broken between words where they are short enough.
fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let words: Vec<Vec<char>> = text.split_whitespace().map(|word| word.chars().collect()).collect();
    for word in words.iter().flat_map(|word| word.chunks(columns)).map(String::from_iter) {
        match lines.last_mut().filter(|line| line.chars().count() + 1 + word.chars().count() <= columns) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word),
        }
    }
    lines
}

impl Screen {
    /// The headline and the timer on top, the address at the foot, and the scan or the trouble between.
    pub(super) fn draw(&self, size: Size) -> Canvas {
        let (large, small) = if size.width >= 160 { (&FONT_10X20, &FONT_6X10) } else { (&FONT_7X13_BOLD, &FONT_5X8) };
        let mut canvas = Canvas::new(size);
        let width = size.width as i32;
        let line = small.character_size.height as i32;
        canvas.write(&self.headline, Point::zero(), large);
        canvas.write(
            &self.timer,
            Point::new(width - (self.timer.len() as u32 * large.character_size.width) as i32, 0),
            large,
        );
        let columns = (size.width / small.character_size.width) as usize;
        let address = wrapped(&self.address, columns);
        let top = large.character_size.height as i32 + 1;
        let foot = size.height as i32 - line * address.len() as i32;
        let trouble = wrapped(self.trouble.as_deref().unwrap_or(""), columns);
        let lines = (top..=foot - line)
            .step_by(line as usize)
            .zip(&trouble)
            .chain((foot..).step_by(line as usize).zip(&address));
        lines.for_each(|(y, text)| canvas.write(text, Point::new(0, y), small));
        let cell = (width / 12).min((foot - top) / 9).max(2);
        for (face, (across, down)) in self.faces.iter().zip(NET).filter(|_| trouble.is_empty()) {
            for (at, &[r, g, b]) in (0..).zip(face.iter().flatten()) {
                let corner = Point::new(
                    (width - 12 * cell) / 2 + (3 * across + at % 3) * cell,
                    top + (3 * down + at / 3) * cell,
                );
                let Ok(()) = canvas
                    .fill_solid(&Rectangle::new(corner, Size::new_equal(cell as u32 - 1)), Rgb888::new(r, g, b).into());
            }
        }
        canvas
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_words_are_cut_and_short_ones_kept_whole() {
        assert_eq!(wrapped("no cube\nis in /dev/cubebot-board", 10), ["no cube is", "in", "/dev/cubeb", "ot-board"]);
    }
}
