//! `cubebot scan`: the cube in six pictures, or in lines of measured colours.

use std::array;
use std::io::{self, Cursor, IsTerminal, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use super::output::{Outcome, Output};
use super::{input, net};
use crate::cube::Face;
use crate::failure::Failure;
use crate::files;
use crate::settings::{Source, Whole};
use crate::vision::{self, Calibration, NoFace, Picture, PictureError, Reading, Refusal, Sighting};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Six JPEG or PNG pictures, of the faces up, right, front, down, left and back
    #[arg(num_args = 6, value_names = ["U", "R", "F", "D", "L", "B"], action = clap::ArgAction::Set)]
    #[arg(required_unless_present = "rgb")]
    pictures: Vec<PathBuf>,
    /// The clockwise quarter turns that make each picture upright in the unfolded net
    #[arg(long, default_value = "0,0,0,0,0,0", value_parser = parse_turns, allow_hyphen_values = true)]
    turns: [u8; 6],
    /// A calibration file; without one, colours and grid come from the pictures alone
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
    /// Read lines of {"rgb": [[r, g, b] × 54]} from standard input instead of pictures
    #[arg(long, value_name = "-", value_parser = ["-"], hide_possible_values = true)]
    #[arg(conflicts_with_all = ["pictures", "picture"])]
    rgb: Option<String>,
    /// Also write a PNG of the six faces with grid and readings drawn on, even if the scan is refused
    #[arg(long, value_name = "OUT.png")]
    picture: Option<PathBuf>,
}

/// Reads the value of `--turns`.
pub(super) fn parse_turns(text: &str) -> Result<[u8; 6], String> {
    let quarters = |word: &str| word.trim().parse::<i8>().ok().filter(|turns| (-3..=3).contains(turns));
    let turns: Option<Vec<u8>> = text.split(',').map(|word| Some(quarters(word)?.rem_euclid(4) as u8)).collect();
    turns
        .and_then(|turns| turns.try_into().ok())
        .ok_or("give six quarter turns from 0 to 3, such as 0,1,0,0,3,0".into())
}

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let calibration = match &args.calibration {
        Some(path) => Calibration::parse(&Source::read(path)?)?,
        None => Calibration::default(),
    };
    if args.rgb.is_some() {
        return input::each_line(io::stdin().lock(), out, |line, _| {
            answer(&vision::classify(&parse_line(line, args.turns)?, &calibration)?, out);
            Ok(())
        });
    }
    let looks = look(&args.pictures, args.turns, &calibration)?;
    let outcome = all_seen(&looks).map(|faces| vision::classify(&faces, &calibration));
    if let Some(path) = &args.picture {
        write_picture(path, &looks, outcome.as_ref().ok().map(Result::as_ref))?;
    }
    answer(&outcome??, out);
    Ok(())
}

/// The upright faces in six picture files, given in the order URFDLB.
pub(super) fn sightings(
    paths: &[PathBuf],
    turns: [u8; 6],
    calibration: &Calibration,
) -> Result<[Sighting; 6], Failure> {
    all_seen(&look(paths, turns, calibration)?)
}

/// One picture file, and what is in it.
struct Look<'a> {
    path: &'a Path,
    picture: Picture,
    face: Result<Sighting, NoFace>,
}

fn look<'a>(paths: &'a [PathBuf], turns: [u8; 6], calibration: &Calibration) -> Result<Vec<Look<'a>>, Failure> {
    let look = |(path, quarters): (&'a PathBuf, u8)| {
        let picture = open(path)?;
        Ok(Look { path, face: vision::see(&picture, calibration).map(|face| face.turned(quarters)), picture })
    };
    let mut looks = paths.iter().zip(turns).map(look).collect::<Result<Vec<_>, Failure>>()?;
    // A face that is too faint to be found on its own may lie where the others did.
    let found: Vec<_> = looks.iter().filter_map(|look| Some((look.picture.size(), look.face.clone().ok()?))).collect();
    for (look, quarters) in looks.iter_mut().zip(turns).filter(|(look, _)| look.face.is_err()) {
        let mut alike = found.iter().filter(|(size, _)| *size == look.picture.size());
        if let Some(face) = alike.find_map(|(_, seen)| vision::see(&look.picture, &calibration.expecting(seen)).ok()) {
            look.face = Ok(face.turned(quarters));
        }
    }
    Ok(looks)
}

fn open(path: &Path) -> Result<Picture, Failure> {
    let refuse = |error: PictureError| Failure::new(error.code(), format!("{} {error}", path.display()));
    match files::read_at_most(path, vision::MAX_FILE_BYTES) {
        Ok(bytes) => vision::decode(&bytes).map_err(refuse),
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(refuse(PictureError::TooLarge)),
        Err(error) => {
            Err(Failure::new("syntax", format!("{} cannot be read: {error}; check the path", path.display())))
        }
    }
}

fn all_seen(looks: &[Look]) -> Result<[Sighting; 6], Failure> {
    let seen = |(look, side): (&Look, Face)| {
        look.face
            .clone()
            .map_err(|why| Failure::new("no-cube", format!("{} (face {side}): {why}", look.path.display())))
    };
    let faces: Vec<Sighting> = looks.iter().zip(Face::ALL).map(seen).collect::<Result<_, _>>()?;
    faces.try_into().map_err(|_| Failure::new("usage", "give six pictures, in the order U R F D L B"))
}

fn write_picture(path: &Path, looks: &[Look], outcome: Option<Result<&Reading, &Refusal>>) -> Outcome {
    let faces = array::from_fn(|side| looks.get(side).map(|look| (&look.picture, look.face.as_ref().ok())));
    let mut png = Cursor::new(Vec::new());
    let encoded = vision::draw(&faces, outcome).write_to(&mut png, image::ImageFormat::Png).map_err(io::Error::other);
    encoded.and_then(|()| std::fs::write(path, png.get_ref())).map_err(|error| {
        Failure::new("failed", format!("{} cannot be written: {error}; check its folder", path.display()))
    })
}

fn parse_line(line: &str, turns: [u8; 6]) -> Result<[Sighting; 6], Failure> {
    #[derive(Deserialize)]
    struct Line {
        rgb: Vec<[Whole<u8>; 3]>,
    }
    let refuse = |cause: String| {
        Failure::new("syntax", format!("{cause}; a line is {{\"rgb\": [[r, g, b], …]}} with 54 colours from 0 to 255"))
    };
    let Line { rgb } =
        serde_json::from_str(line.trim_start_matches('\u{feff}')).map_err(|error| refuse(error.to_string()))?;
    if rgb.len() != 54 {
        return Err(refuse(format!("there are {} colours", rgb.len())));
    }
    let colours = |side: usize| array::from_fn(|at| rgb[9 * side + at].map(|value| value.0));
    Ok(array::from_fn(|side| Sighting::of_colours(colours(side)).turned(turns[side])))
}

/// In a pipe, standard output has the 54 letters alone, ready for `solve -` or `plan -`.
fn answer(reading: &Reading, out: &Output) {
    let confidence = reading.confidence.map(|share| (f64::from(share) * 1e3).floor() / 1e3);
    let row = json!({ "cube": reading.cube.to_string(), "confidence": confidence[..], "colours": reading.colours() });
    out.answer(&row, || {
        let net = net::draw(&reading.cube.stickers(), &reading.colours());
        if io::stdout().is_terminal() {
            return format!("{net}\n{}", reading.cube);
        }
        let _ = writeln!(io::stderr(), "{net}");
        reading.cube.to_string()
    });
}
