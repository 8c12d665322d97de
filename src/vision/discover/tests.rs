//! Tests self-calibration on a drawn rig, with correct and with faulty wiring.

use std::io::Cursor;
use std::sync::Arc;

use super::discovery::Discovery;
use super::*;
use crate::cube::Face::{self, B, D, F, L, R, U};
use crate::cube::{FaceMove, Stickers};
use crate::error::{Code, Failure};
use crate::settings::Source;
use crate::vision::Calibration;
use crate::vision::testing::{Rig, after};

fn jpeg(frame: &image::RgbImage) -> Arc<[u8]> {
    let mut bytes = Cursor::new(Vec::new());
    frame.write_to(&mut bytes, image::ImageFormat::Jpeg).unwrap();
    bytes.into_inner().into()
}

/// Gives the lesson from `cube`, on motors that do what `made` makes of each move.
fn given(
    rig: &mut Rig,
    driven: &[Face],
    mut cube: Stickers,
    mut made: impl FnMut(FaceMove) -> Option<FaceMove>,
) -> Result<Discovery, Failure> {
    let mut looks = Vec::new();
    for group in [Vec::new()].into_iter().chain(lesson(driven)) {
        cube = cube.after(&group.into_iter().filter_map(&mut made).map(Into::into).collect::<Vec<_>>());
        looks.push(rig.frames(&cube).iter().map(jpeg).collect());
    }
    discover(driven, &looks)
}

#[track_caller]
fn assert_fails(found: Result<Discovery, Failure>, code: Code, start: &str) {
    let failure = found.unwrap_err();
    assert!(failure.code == code && failure.message.starts_with(start), "{failure:?}");
}

#[test]
fn a_lesson_shows_every_colour_at_every_place_whichever_motor_is_missing() {
    for missing in Face::ALL.map(Some).into_iter().chain([None]) {
        let driven: Vec<Face> = Face::ALL.into_iter().filter(|&face| Some(face) != missing).collect();
        let groups = lesson(&driven);
        assert!(groups.len() == 35 && groups.concat().iter().all(|turn| driven.contains(&turn.face())));
        let cubes = lesson::cube_states(&groups, |turn| turn);
        for (place, colour) in
            (0..54).filter(|place| place % 9 != 4).flat_map(|at| (0..6).map(move |colour| (at, colour)))
        {
            assert!(cubes.iter().filter(|cube| cube[place] / 9 == colour).count() >= 2, "{missing:?} {place} {colour}");
        }
    }
}

#[test]
fn spots_are_found_on_their_stickers_and_then_read() {
    let three = [[U, F, L], [D, R, B], [U, R, F]];
    for (mut rig, driven) in [(Rig::new(1), &Face::ALL[..]), (Rig::with(2, &three), &[U, R, D, L, B])] {
        // Black stands for yellow, the centres are not the usual ones, and glare blinds one place.
        rig.colours[3] = [22, 22, 26];
        rig.colours.rotate_left(3);
        rig.glare = vec![10];
        let found = given(&mut rig, driven, Stickers::SOLVED, Some).unwrap();
        let old = Source::new("calibration.toml", "# mine\n[camera]\nexposure = 90\n[spots]\nu5 = [7, 1, 1]\n");
        let file = old.edited(|document| found.write_into(document)).unwrap();
        assert!(file.text().contains("# mine") && file.text().contains("exposure = 90"));
        let spots = Calibration::parse(&file).unwrap().spots();
        assert!(spots.iter().all(|spot| rig.shows(spot.picture, spot.place, spot.at)), "{spots:?}");
        assert!(found.unseen().contains(10) && found.unseen().len() <= 7 && spots.len() + found.unseen().len() == 48);
        for cube in [Stickers::SOLVED, after("R L' F B' U D' R L'"), rig.scrambled(), rig.scrambled()] {
            rig.assert_reads(&cube, &file);
        }
    }
}

#[test]
fn a_motor_that_is_reversed_exchanged_or_dead_is_named() {
    let mut rig = Rig::new(3);
    let reversed = |turn: FaceMove| Some(if turn.face() == R { turn.inverse() } else { turn });
    let found = given(&mut rig, &Face::ALL, Stickers::SOLVED, reversed);
    assert_fails(found, Code::Config, "`motors.right` turns backwards, so set `reversed = true`");
    let exchanged = |turn: FaceMove| Some(turn.on([U, R, D, F, L, B][turn.face().index()]));
    let found = given(&mut rig, &[R, F, D, L, B], Stickers::SOLVED, exchanged);
    let ways = found.unwrap_err().message;
    assert!(ways.contains("or else `motors.front` and `motors.down` turn each other's faces"), "{ways}");
    let dead = |turn: FaceMove| Some(turn).filter(|turn| turn.face() != B);
    assert_fails(given(&mut rig, &Face::ALL, Stickers::SOLVED, dead), Code::Slip, "`motors.back` turned nothing");
    assert_fails(given(&mut rig, &Face::ALL, Stickers::SOLVED, |_| None), Code::NoCube, "the moves changed nothing");
}

#[test]
fn an_unsolved_cube_a_lost_turn_and_too_few_cameras_are_refused() {
    let mut rig = Rig::new(4);
    assert_fails(given(&mut rig, &Face::ALL, after("R"), Some), Code::Slip, "the cube was not solved at the start");
    let mut left = lesson(&Face::ALL).concat().len();
    let loses_the_last = |turn| {
        left -= 1;
        (left > 0).then_some(turn)
    };
    let found = given(&mut rig, &Face::ALL, Stickers::SOLVED, loses_the_last);
    assert_fails(found, Code::Slip, "the pictures do not follow the moves");
    let found = given(&mut Rig::with(5, &[[U, R, F]]), &Face::ALL, Stickers::SOLVED, Some);
    assert_fails(found, Code::Unsure, "the cameras show too little");
    assert_fails(discover(&Face::ALL, &[]), Code::Usage, "a calibration takes 36 looks");
}
