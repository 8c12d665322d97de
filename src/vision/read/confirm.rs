//! Matches a cube that a person has confirmed against a scan that could not be read by itself.

use super::Reading;
use super::colour::search::Fit;
use super::colour::{Samples, excess_cost, rig};
use crate::cube::{Cube, Orientation, Places};
use crate::vision::linear::cheapest;
use crate::vision::{Calibration, Look};

/// A person may overrule this many stickers. Another cube altogether differs in about forty.
const MAX_CORRECTED: usize = 9;

/// The reading of `look` as `known`, in whichever way it lies. `None` if it shows another cube.
pub(crate) fn confirm(look: &Look, known: &Cube, calibration: &Calibration) -> Option<Reading> {
    if !look.blurred.is_empty() {
        return None;
    }
    let scan = Samples::new(look, calibration);
    let start = rig::explain_any(&scan).cubes.swap_remove(0).model;
    let fits = Orientation::all().map(|orientation| {
        let cube = known.after(&orientation.rotations());
        (cube, Fit::of(&scan, start.clone(), cube.stickers().0.map(|face| face.index())))
    });
    let (cube, fit) = cheapest(fits, |(_, fit)| fit.total)?;
    let overruled: Places = (0..54).filter(|&at| excess_cost(&fit.costs[at], fit.labels[at]) > 0.0).collect();
    let mut reading = Reading::new(cube, [f32::INFINITY; 54], &fit, &scan);
    reading.overruled = overruled;
    (overruled.len() <= MAX_CORRECTED).then_some(reading)
}
