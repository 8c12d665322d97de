//! Decides whether six faces settle one cube. Forcing a scan to be legal hides its errors, so the
//! best cube must also beat every other explanation: another cube, a cube that was put together
//! wrongly, and faces that were seen twice or turned.

use std::array;

use super::colour::legal::{Assemblies, Class};
use super::colour::search::{Explanations, Fit, explain, keep};
use super::colour::{Labels, Scan, centre, likeliest, strain};
use super::diagnose::{self, Turned};
use super::linear::cheapest;
use super::refusal::Cause;
use super::{Calibration, Reading, Refusal, Sighting};
use crate::cube::{Cube, Face, Stickers};

/// How much dearer the second-best cube must be.
const MIN_MARGIN: f32 = 3.0;
/// A sticker is overruled if the colour that it gets costs this much more than its likeliest.
const OVERRULED: f32 = 3.0;
/// If legality costs more than this, explanations other than a misread are looked for.
const SUSPICIOUS: f32 = 4.0;
/// Such an explanation is reported as the cause if it is this much cheaper than any legal cube.
const CERTAIN: f32 = 8.0;
/// The most that legality may cost.
const MAX_FORCED: f32 = 22.0;
/// The most that stickers may scatter, relative to a usual scan's.
const MAX_SCALE: f32 = 3.0;
/// How many stickers legality may overrule.
const MAX_OVERRULED: usize = 2;
/// How far apart any two colours must be, in units of scatter.
const MIN_SEPARATION: f32 = 2.5;

/// Reads a cube from its faces, upright and in the order URFDLB.
pub(crate) fn classify(faces: &[Sighting; 6], calibration: &Calibration) -> Result<Reading, Refusal> {
    let colours = faces.each_ref().map(Sighting::colours);
    let scan = Scan::new(colours.map(Some), calibration.colours());
    let Explanations { mut cubes, groupings } = explain(&scan);
    let margins = weigh_rivals(&scan, &mut cubes);
    let (best, grouping) = (&cubes[0], &groupings[0]);
    let refuse = |cause: Cause, doubtful: Vec<usize>, fit: &Fit| {
        Err(Refusal::new(cause, doubtful, stickers(&fit.labels), fit.model.colours()))
    };

    if let Some(pair) = diagnose::same_picture(&colours) {
        return refuse(Cause::SeenTwice(pair), whole(&pair), grouping);
    }
    let strains: [f32; 54] = array::from_fn(|at| strain(&best.costs[at], best.labels[at]));
    let overruled: Vec<usize> = (0..54).filter(|&at| at % 9 != 4 && strains[at] > OVERRULED).collect();
    let odd_centres: Vec<usize> = (0..6).map(centre).filter(|&at| strains[at] > OVERRULED).collect();
    let forced = (best.total - grouping.total).max(strains.iter().sum());
    let (_, separation) = best.model.closest_colours();
    let mut doubtful: Vec<usize> = (0..54).filter(|&at| margins[at] < MIN_MARGIN).collect();

    let mut trusted = doubtful.is_empty()
        && overruled.len() <= MAX_OVERRULED
        && odd_centres.len() <= MAX_OVERRULED
        && forced < MAX_FORCED
        && separation >= MIN_SEPARATION
        && best.model.scale() < MAX_SCALE;
    if forced > SUSPICIOUS {
        // An explanation is certain if it leaves next to nothing unexplained.
        let is_certain = |fit: &Fit| {
            fit.total < best.total - CERTAIN && fit.total < grouping.total + SUSPICIOUS && fit.model.scale() < MAX_SCALE
        };
        let misassembled = diagnose::misassembled(&scan, [best, grouping]);
        let turned = diagnose::turned(&scan, grouping, best.total.min(misassembled.total));
        if let Some(Turned { fit, fault }) = &turned
            && is_certain(fit)
        {
            return refuse(Cause::Turned(fault.clone()), whole(&fault.faces()), fit);
        }
        if is_certain(&misassembled)
            && let Err(error) = Cube::from_stickers(&stickers(&misassembled.labels))
        {
            return refuse(Cause::Misassembled(error), Vec::new(), &misassembled);
        }
        trusted &= misassembled.total > best.total - SUSPICIOUS && turned.is_none();
    }
    if trusted && let Ok(cube) = Cube::from_stickers(&stickers(&best.labels)) {
        return Ok(Reading::new(cube, margins, best.model.clone()));
    }

    let as_seen: Labels = grouping.costs.each_ref().map(likeliest);
    if forced >= MAX_FORCED
        && let Some(pair) = diagnose::same_colours(&as_seen)
    {
        return refuse(Cause::SeenTwice(pair), whole(&pair), grouping);
    }
    let light = |doubtful: &[usize]| diagnose::lighting(&colours, doubtful, &best.model.glared(&scan, &best.labels));
    doubtful.extend((0..54).filter(|&at| strains[at] > 1.0));
    if forced >= 2.0 * MAX_FORCED && grouping.model.closest_colours().1 >= 2.0 * MIN_SEPARATION {
        doubtful.retain(|&at| best.labels[at] != as_seen[at]);
        return refuse(Cause::NoSuchCube, doubtful, grouping);
    }
    if doubtful.is_empty() {
        let (alike, _) = best.model.closest_colours();
        doubtful.extend((0..54).filter(|&at| alike.contains(&best.labels[at])));
    }
    refuse(Cause::Unsure(light(&doubtful)), doubtful, best)
}

/// The likeliest cube while at most one face is still unseen. It is not checked, and may be wrong.
pub(crate) fn guess(faces: &[Option<Sighting>; 6], calibration: &Calibration) -> Option<Cube> {
    if faces.iter().flatten().count() < 5 {
        return None;
    }
    let colours = faces.each_ref().map(|face| face.as_ref().map(Sighting::colours));
    let explanations = explain(&Scan::new(colours, calibration.colours()));
    Cube::from_stickers(&stickers(&explanations.cubes[0].labels)).ok()
}

/// For each sticker, how much dearer the best cube is in which it has another colour.
///
/// The best cube's model was fitted to that cube and so flatters it. The closest rivals therefore
/// get a model of their own, and one that wins takes its place at the front of `cubes`.
fn weigh_rivals(scan: &Scan, cubes: &mut Vec<Fit>) -> [f32; 54] {
    /// Refitting has not been seen to close a wider gap.
    const WORTH_A_REFIT: f32 = 14.0;
    const RIVALS: usize = 3;
    let mut margins = [0.0; 54];
    for _ in 0..4 {
        let best = cubes[0].clone();
        let mut others = Assemblies::new(&best.costs).margins();
        (0..54).for_each(|at| others[at][best.labels[at]] = f32::INFINITY);
        margins = others.map(|others| others[likeliest(&others)]);
        let mut open = margins;
        for _ in 0..RIVALS {
            let Some(at) = cheapest(0..54, |&at| open[at]).filter(|&at| open[at] < WORTH_A_REFIT) else { break };
            let mut costs = best.costs;
            costs[at][best.labels[at]] += 1e3;
            let labels = Assemblies::new(&costs).best(Class::LEGAL);
            (0..54).filter(|&at| labels[at] != best.labels[at]).for_each(|at| open[at] = f32::INFINITY);
            keep(cubes, Fit::of(scan, best.model.clone(), labels));
        }
        if cubes[0].labels == best.labels {
            break;
        }
    }
    for rival in &cubes[1..] {
        for at in (0..54).filter(|&at| rival.labels[at] != cubes[0].labels[at]) {
            margins[at] = margins[at].min(rival.total - cubes[0].total);
        }
    }
    margins
}

pub(super) fn stickers(labels: &Labels) -> Stickers {
    Stickers(labels.map(|colour| Face::ALL[colour]))
}

/// Every sticker of these faces.
fn whole(faces: &[Face]) -> Vec<usize> {
    faces.iter().flat_map(|face| 9 * face.index()..9 * face.index() + 9).collect()
}
