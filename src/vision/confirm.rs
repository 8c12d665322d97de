//! Matches a cube that a person vouches for against a scan that could not be read by itself.

use super::colour::search::{Fit, explain};
use super::colour::{Scan, likeliest};
use super::linear::cheapest;
use super::{Calibration, Reading, Sighting};
use crate::cube::{Cube, Orientation};

/// A person may overrule this many stickers. Another cube altogether differs in about forty.
const MAX_CORRECTED: usize = 9;

/// The reading of `faces` as `known`, in whichever way it lies. `None` if they show another cube.
pub(crate) fn confirm(faces: &[Sighting; 6], known: &Cube, calibration: &Calibration) -> Option<Reading> {
    let scan = Scan::new(faces.each_ref().map(|face| Some(face.patches())), calibration.colours());
    let start = explain(&scan).cubes.swap_remove(0).model;
    let fits = Orientation::all().map(|orientation| {
        let cube = known.after(&orientation.rotations());
        (cube, Fit::of(&scan, start.clone(), cube.stickers().0.map(|face| face.index())))
    });
    let (cube, fit) = cheapest(fits, |(_, fit)| fit.total)?;
    let corrected = (0..54).filter(|&at| likeliest(&fit.costs[at]) != fit.labels[at]).count();
    (corrected <= MAX_CORRECTED).then(|| Reading::new(cube, [f32::INFINITY; 54], &fit))
}
