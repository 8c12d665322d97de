//! Turns a scan that was read into the contents of a calibration file.

use std::array;

use toml_edit::{Array, DocumentMut};

use super::file::{COLOUR_NAMES, VERSION};
use super::hex::Colour;
use crate::settings;
use crate::vision::grid::{Point, distance, upright};
use crate::vision::linear::{cheapest, quantile};
use crate::vision::read::colour::palette::names;
use crate::vision::{Reading, Rgb, Sighting};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Learned {
    /// In the order of `COLOUR_NAMES`.
    colours: [Rgb; 6],
    /// Where the face usually lay, and the picture's size; `None` if the pictures differ in size.
    grid: Option<([Point; 4], [u32; 2])>,
}

/// Names the six colours of a cube, solved or not, and notes where its faces lay.
pub(crate) fn learn(faces: &[Sighting], reading: &Reading) -> Learned {
    let by_face = reading.colours();
    let size = faces.first().map(Sighting::picture_size);
    let outlines = faces.iter().map(|face| upright(face.corners()).filter(|_| Some(face.picture_size()) == size));
    let grid = outlines.collect::<Option<Vec<_>>>().zip(size).map(|(mut outlines, size)| {
        // Faces that stand on a corner may each begin at another one.
        let first = outlines[0][0];
        for outline in &mut outlines {
            let nearest = cheapest(0..4, |&corner| distance(outline[corner], first));
            outline.rotate_left(nearest.unwrap_or(0));
        }
        let median = |corner: usize, axis: usize| {
            quantile(&mut outlines.iter().map(|outline| outline[corner][axis]).collect::<Vec<_>>(), 0.5)
        };
        (array::from_fn(|corner| [median(corner, 0), median(corner, 1)]), size)
    });
    Learned { colours: names(&by_face).map(|face| by_face[face]), grid }
}

impl Learned {
    /// Each colour's key in `[colours]`, and how it looks.
    pub fn colours(&self) -> [(&'static str, Rgb); 6] {
        [0, 3, 1, 4, 2, 5].map(|at| (COLOUR_NAMES[at], self.colours[at]))
    }

    /// Sets the colours and, for a camera that stays where it is, the grid. All else is kept.
    pub fn write_into(&self, document: &mut DocumentMut, with_grid: bool) {
        settings::set(document, "version", VERSION);
        for (name, colour) in self.colours() {
            settings::set(document, &format!("colours.{name}"), Colour(colour).to_string());
        }
        if let Some((corners, size)) = self.grid.filter(|_| with_grid) {
            let pixels = corners.map(|corner| Array::from_iter(corner.map(|value| value.round() as i64)));
            settings::set(document, "grid.corners", Array::from_iter(pixels));
            settings::set(document, "grid.size", Array::from_iter(size.map(i64::from)));
        }
    }
}
