//! Finds the spots and their colours in the pictures of a self-calibration, or reports why that failed.

use std::sync::Arc;

use toml_edit::DocumentMut;

use super::find::{self, Expectations};
use super::lesson::{Origins, cube_states, lesson};
use super::recording::{Frame, Recording};
use super::wiring::{self, motor};
use crate::cube::{Face, FaceMove, Places, Stickers, sticker_name};
use crate::error::{Code, Failure};
use crate::settings;
use crate::vision::calibration::VERSION;
use crate::vision::linear::quantile;
use crate::vision::look::centres;
use crate::vision::read::colour::rig::known::KnownCubeFit;
use crate::vision::read::colour::rig::learned::LearnedColours;
use crate::vision::spots::memory::Memory;
use crate::vision::spots::see::look_at;
use crate::vision::spots::stored::{Spot, move_spot, write_learned};
use crate::vision::{Look, Picture, decode_in_daemon};

/// Fewer changed cells than this are not one sticker.
const MIN_CHANGES: f32 = 30.0;
/// When a lesson fails, a motor is taken for dead if it changed less than this share of what a group
/// usually does. One quarter turn of a solved cube changes about a third, and flicker a twentieth.
const DEAD: f32 = 0.15;
/// The share of the lesson's cubes that the spots must identify.
const MIN_IDENTIFIED: f32 = 0.75;
/// So many stickers may look wrong in one picture under glare; a lost turn makes about ten.
const MAX_AT_ODDS: usize = 3;
/// So many looks may be spoilt, as by a hand or a late frame.
const MAX_SPOILT: usize = 6;

/// The quantile of the looks whose number of changed cells counts as usual.
const USUAL_CHANGE_QUANTILE: f32 = 0.75;

/// What a lesson showed.
#[derive(Clone, Debug)]
pub(crate) struct Discovery {
    spots: Vec<Spot>,
    memory: Memory,
    sizes: Vec<[u32; 2]>,
}

impl Discovery {
    /// Replaces the spots and the learned colours. All else is kept.
    pub fn write_into(&self, document: &mut DocumentMut) {
        settings::set(document, "version", VERSION);
        for place in 0..54 {
            let spot = self.spots.iter().find(|spot| spot.place == place);
            move_spot(document, place, spot.map(|spot| (spot.picture, spot.at)));
        }
        write_learned(document, &self.spots, &self.memory, &self.sizes);
    }

    /// The places that no camera shows, apart from the centres: those never change, and get no spot.
    pub fn unseen(&self) -> Places {
        !(seen(&self.spots) | centres())
    }
}

fn seen(spots: &[Spot]) -> Places {
    spots.iter().map(|spot| spot.place).collect()
}

/// Finds the spots and their colours. `looks[0]` is of the solved cube and `looks[n]` follows group
/// `n` of the [`lesson`]; each has one JPEG for each camera.
pub(crate) fn discover(driven: &[Face], looks: &[Vec<Arc<[u8]>>]) -> Result<Discovery, Failure> {
    let groups = lesson(driven);
    let cameras = looks.first().map_or(0, Vec::len);
    if looks.len() != groups.len() + 1 || cameras == 0 || looks.iter().any(|look| look.len() != cameras) {
        let message = format!("a calibration takes {} looks, each with a picture from every camera", groups.len() + 1);
        return Err(Failure::new(Code::Usage, message));
    }
    let recordings: Vec<Recording> =
        (0..cameras).map(|camera| read_recording(looks, camera)).collect::<Result<_, _>>()?;
    let dead = check_motion(&groups, &recordings)?;
    let cubes = cube_states(&groups, |turn| turn);
    let spots = find::spots(&recordings, &Expectations::new(&cubes));
    let learned = learn(&spots, &cubes, looks);
    let miswired = || wiring::faults(driven, &groups, &recordings);
    let miswired = || miswired().map(|faults| Failure::new(Code::Config, format!("{faults}; then calibrate again")));
    // Flicker changes the pictures too, but follows no sticker.
    let still = || spots.is_empty().then(|| Failure::new(Code::NoCube, NOTHING_CHANGED));
    let memory = learned.map_err(|failure| dead.or_else(miswired).or_else(still).unwrap_or(failure))?;
    Ok(Discovery { spots, memory, sizes: recordings.iter().map(Recording::size).collect() })
}

/// Pictures are decoded one at a time and again when needed, since all at once would not fit a small Pi.
fn picture(jpeg: &[u8], camera: usize) -> Result<Picture, Failure> {
    decode_in_daemon(jpeg).map_err(|error| Failure::new(Code::Camera, format!("a frame of camera {camera} {error}")))
}

fn read_recording(looks: &[Vec<Arc<[u8]>>], camera: usize) -> Result<Recording, Failure> {
    let frame = |look: &Vec<Arc<[u8]>>| picture(&look[camera], camera).map(|picture| Frame::new(&picture));
    let frames: Vec<Frame> = looks.iter().map(frame).collect::<Result<_, _>>()?;
    if frames.iter().any(|frame| frame.size != frames[0].size) {
        let message =
            format!("the frames of camera {camera} changed their size; give it one resolution, and calibrate again");
        return Err(Failure::new(Code::Camera, message));
    }
    Ok(Recording::new(frames))
}

/// Fails if nothing changed, and names the motors that changed little when they turned alone.
fn check_motion(groups: &[Vec<FaceMove>], recordings: &[Recording]) -> Result<Option<Failure>, Failure> {
    let changes: Vec<f32> = (1..=groups.len())
        .map(|look| recordings.iter().map(|recording| recording.changes(look) as f32).sum())
        .collect();
    let usual = if changes.is_empty() { 0.0 } else { quantile(&mut changes.clone(), USUAL_CHANGE_QUANTILE) };
    if usual < MIN_CHANGES {
        return Err(Failure::new(Code::NoCube, NOTHING_CHANGED));
    }
    let dead = groups.iter().zip(changes).filter(|(group, changes)| group.len() == 1 && *changes < DEAD * usual);
    let motors = dead.map(|(group, _)| motor(group[0].face())).collect::<Vec<_>>().join(" and ");
    let remedy = "check the wiring, the driver's current and the coupling";
    Ok((!motors.is_empty())
        .then(|| Failure::new(Code::Slip, format!("{motors} turned nothing that a camera sees; {remedy}"))))
}

fn stickers(cube: &Origins) -> Stickers {
    Stickers(cube.map(|from| Face::ALL[usize::from(from / 9)]))
}

/// Each place's colours, if the spots show the cubes of the lesson and enough of them.
fn learn(spots: &[Spot], cubes: &[Origins], jpegs: &[Vec<Arc<[u8]>>]) -> Result<Memory, Failure> {
    let look = |jpegs: &Vec<Arc<[u8]>>| {
        let add = |look: Look, (camera, jpeg): (usize, &Arc<[u8]>)| {
            Ok(look.and(&look_at(&picture(jpeg, camera)?, camera, spots)))
        };
        jpegs.iter().enumerate().try_fold(Look::EMPTY, add)
    };
    let looks: Vec<Look> = jpegs.iter().map(look).collect::<Result<_, Failure>>()?;
    let labels = |number: usize| stickers(&cubes[number]).0.map(Face::index);
    let average = |numbers: &[usize]| {
        let mut memory = Memory::EMPTY;
        for &number in numbers {
            let colours = looks[number].colours().into_iter().zip(labels(number)).enumerate();
            colours.for_each(|(at, (seen, colour))| seen.into_iter().for_each(|seen| memory.add(at, colour, seen)));
        }
        memory
    };
    let all: Vec<usize> = (0..looks.len()).collect();
    let learned_colours = LearnedColours::new(&average(&all)).ok_or_else(|| Failure::new(Code::Slip, NOT_FOLLOWED))?;
    let odds: Vec<Places> = all
        .iter()
        .map(|&number| KnownCubeFit::new(&looks[number], labels(number), Some(&learned_colours)).mismatches())
        .collect();
    check_start(cubes, &odds, seen(spots))?;
    let (good, spoilt): (Vec<usize>, Vec<usize>) =
        all.iter().partition(|&&number| odds[number].len() <= MAX_AT_ODDS && looks[number].blurred.is_empty());
    // A turn that was lost near the end spoils only a few looks, but always the last.
    if spoilt.len() > MAX_SPOILT || spoilt.last() == all.last() {
        return Err(Failure::new(Code::Slip, NOT_FOLLOWED));
    }
    check_coverage(cubes, seen(spots))?;
    Ok(average(&good))
}

const NOTHING_CHANGED: &str = "the moves changed nothing in the pictures; check that a cube is in the robot, that \
     the motors have power, and that the cameras face the cube and have light";

const NOT_FOLLOWED: &str = "the pictures do not follow the moves; check that the cube is solved at the start, that each \
     motor turns its face by a quarter without losing steps, and that the cameras are fixed, in focus and not late";

/// A sticker that looks wrong wherever it goes, from the first look on, had another colour from the start.
fn check_start(cubes: &[Origins], odds: &[Places], seen: Places) -> Result<(), Failure> {
    let is_mostly_wrong = |from: u8, looks: usize| {
        let places = cubes
            .iter()
            .zip(odds)
            .take(looks)
            .filter_map(|(cube, odds)| Some((cube.iter().position(|&origin| origin == from)?, odds)));
        let wrong: Vec<bool> =
            places.filter(|&(at, _)| seen.contains(at)).map(|(at, odds)| odds.contains(at)).collect();
        2 * wrong.iter().filter(|&&is_wrong| is_wrong).count() > wrong.len()
    };
    // No one sticker can be out of place alone.
    if (0..54).filter(|&from| is_mostly_wrong(from, cubes.len()) && is_mostly_wrong(from, cubes.len() / 3)).count() >= 2
    {
        return Err(Failure::new(Code::Slip, "the cube was not solved at the start; solve it, and calibrate again"));
    }
    Ok(())
}

fn check_coverage(cubes: &[Origins], seen: Places) -> Result<(), Failure> {
    let identifies = |cube: &&Origins| (seen | centres()).identify(&stickers(cube));
    if identifies(&&cubes[0]) && cubes.iter().filter(identifies).count() as f32 >= MIN_IDENTIFIED * cubes.len() as f32 {
        return Ok(());
    }
    let unseen: Vec<String> = (0..54).filter(|&at| !(seen | centres()).contains(at)).map(sticker_name).collect();
    let message = format!(
        "the cameras show too little to identify a cube, as none sees {}; aim them at opposite corners or add \
         one, and light those stickers without glare",
        unseen.join(" ")
    );
    Err(Failure::new(Code::Unsure, message).with("doubtful", unseen))
}
