//! Decides which colour belongs to which face when the centres may be hidden.
//!
//! The pieces say how the colours lie towards each other, but not how the cube is held: 24 ways fit
//! them equally. Centres that can be seen decide. Otherwise the colours are where the calibration
//! learned them, or else white is on U and green on F.

use std::array;
use std::sync::LazyLock;

use crate::cube::{Face, Orientation};
use crate::vision::Rgb;
use crate::vision::read::colour::palette::{Order, order_cost, unlikeness, with_black};
use crate::vision::read::colour::{Model, Samples};

pub(in crate::vision) const IDENTITY: Order = [0, 1, 2, 3, 4, 5];
/// How much more unlike the expected colours any other way to hold the cube must be. The nearest
/// exchanges red with orange and white with yellow, which comes to about 1.
const MIN_LEAD: f32 = 0.25;
/// So many centres of different colours in a cube's order are no shafts.
const BEYOND_CHANCE: usize = 4;

/// The renumberings that the 24 ways to hold a cube make.
static ORIENTATIONS: LazyLock<Vec<Order>> =
    LazyLock::new(|| Orientation::all().map(|held| Face::ALL.map(|side| held.face_at(side).index())).collect());

/// How to renumber colours that already lie as a cube's do, and whether that is beyond doubt.
pub(super) struct OrientationFit {
    pub order: Order,
    pub is_certain: bool,
    /// The centres themselves have shown it. Otherwise it is taken from how the cube usually lies.
    pub is_seen: bool,
}

/// Whether colour `n` of the model is beyond doubt that of face `n`.
pub(in crate::vision) fn are_settled(scan: &Samples, model: &Model) -> bool {
    let found = find_orientation(scan, model);
    found.is_certain && found.order == IDENTITY
}

/// Whether the pictures themselves show which colour is on which face.
pub(in crate::vision) fn are_seen(scan: &Samples, model: &Model) -> bool {
    !scan.is_at_spots() || find_orientation(scan, model).is_seen
}

pub(super) fn find_orientation(scan: &Samples, model: &Model) -> OrientationFit {
    let palettes = scan.learned.as_ref().map_or_else(|| scan.palettes(), |learned| vec![learned.colours()]);
    let expected = closest_orientation(&palettes, &model.colours());
    let spots = scan.centres.unwrap_or_default();
    let seen: [Option<usize>; 6] = array::from_fn(|face| model.colour_of_centre(face, spots[face].as_ref()?));
    let agreeing = |order: &Order| (0..6).filter(|&face| seen[face] == Some(order[face])).count();
    let shown = ORIENTATIONS.iter().copied().max_by_key(agreeing).unwrap_or(IDENTITY);
    let for_shown = agreeing(&shown);
    let for_expected = agreeing(&expected.order);
    // A few centres will do if they are all that the rig lists, and leave only one way.
    let are_all = for_shown == spots.iter().flatten().count();
    if for_shown >= BEYOND_CHANCE
        || are_all && ORIENTATIONS.iter().filter(|order| agreeing(order) == for_shown).count() == 1
    {
        return OrientationFit { order: shown, is_certain: true, is_seen: true };
    }
    // Shafts may pass for white and for one dark colour, but hardly for three.
    OrientationFit { is_certain: expected.is_certain && (for_shown < 3 || for_shown == for_expected), ..expected }
}

/// The orientation in which `colours` are most like one of the `palettes`. Black may stand for any colour.
pub(super) fn closest_orientation(palettes: &[[Rgb; 6]], colours: &[Rgb; 6]) -> OrientationFit {
    let variants = palettes.iter().flat_map(|&palette| with_black(palette, IDENTITY).into_iter().chain([palette]));
    let tables: Vec<_> = variants.map(|palette| unlikeness(&palette, colours)).collect();
    let cost = |order: &Order| tables.iter().map(|table| order_cost(table, order)).fold(f32::INFINITY, f32::min);
    let mut orientations: Vec<(f32, Order)> = ORIENTATIONS.iter().map(|order| (cost(order), *order)).collect();
    orientations.sort_by(|a, b| a.0.total_cmp(&b.0));
    OrientationFit {
        order: orientations[0].1,
        is_certain: orientations[1].0 - orientations[0].0 >= MIN_LEAD,
        is_seen: false,
    }
}
