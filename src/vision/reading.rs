//! A cube that was read, and what its scan taught about its colours.

use super::colour::search::Fit;
use super::colour::{CENTRE, Model};
use super::linear::cheapest;
use super::{Rgb, Sighting};
use crate::cube::{Cube, Face};

/// A view agrees unless another explanation is this much cheaper than the expected one.
const AGREES_WITHIN: f32 = 2.0;
/// It differs once another is this much cheaper: a thousand times as likely.
const DIFFERS_FROM: f32 = 7.0;

#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub cube: Cube,
    /// For each sticker, from 0.5 to 1: the odds of this cube against the best in which it differs.
    pub confidence: [f32; 54],
    /// Whether every sticker clearly has its colour by itself. Where one has it only because the cube
    /// must be legal, the cube may really be misassembled, which only a look at all of it would show.
    pub is_plain: bool,
    model: Model,
}

/// Whether a later view shows the face that it should.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Agreement {
    Agrees,
    Differs,
    Unclear,
}

impl Reading {
    /// `margins` are how much dearer each sticker's best other colour is.
    pub(super) fn new(cube: Cube, margins: [f32; 54], fit: &Fit) -> Reading {
        let is_plain =
            fit.costs.iter().zip(fit.labels).all(|(costs, label)| {
                (0..6).all(|other| other == label || costs[other] - costs[label] >= AGREES_WITHIN)
            });
        let confidence = margins.map(|margin| 1.0 / (1.0 + (-margin).exp()));
        Reading { cube, confidence, is_plain, model: fit.model.clone() }
    }

    /// How each face's colour looks, in the scan's average light.
    pub fn colours(&self) -> [Rgb; 6] {
        self.model.colours()
    }

    /// Compares a later view with the colours that it should have, named after this scan's faces.
    pub fn check(&self, sighting: &Sighting, expected: &[Face; 9]) -> Agreement {
        let (view, expected) = (sighting.patches(), expected.map(Face::index));
        let wanted = self.model.view_cost(&view, &expected);
        // The light is unknown, so each colour is tried for two stickers and the rest follow.
        let guesses = [0, CENTRE].into_iter().flat_map(|at| (0..6).map(move |colour| (at, colour)));
        let mut others: Vec<_> = guesses.map(|(at, colour)| self.model.view_if(&view, at, colour)).collect();
        others.push(wanted.likeliest);
        // A logo may hide the centre, which cannot move without the rest of the face.
        others.retain(|other| (0..9).any(|at| at != CENTRE && other[at] != expected[at]));
        let other = cheapest(others.iter().map(|other| self.model.view_cost(&view, other)), |view| view.cost);
        let lead = other.as_ref().map_or(f32::NEG_INFINITY, |other| wanted.cost - other.cost);
        if lead < AGREES_WITHIN && wanted.is_plausible {
            Agreement::Agrees
        } else if lead >= DIFFERS_FROM && other.is_some_and(|other| other.is_plausible) {
            Agreement::Differs
        } else {
            Agreement::Unclear
        }
    }
}
