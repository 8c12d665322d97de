//! Reading, checking and teaching at spots that are given.

use image::{RgbImage, imageops};

use super::*;
use crate::cube::{Face, Places, Stickers};
use crate::error::Code;
use crate::settings::Source;
use crate::vision::testing::{Rig, SIZE, WESTERN, after, look_of};
use crate::vision::{Agreement, Calibration, Picture, classify, confirm};

/// Solved, two patterns in which every piece agrees with its neighbours, and nearly solved.
const TRAPS: [&str; 4] = ["", "R L' F B' U D' R L'", "F2 B2 U D' R2 L2 U D'", "R F D"];

fn file(text: &str) -> Source {
    Source::new("calibration.toml", text)
}

fn parsed(file: &Source) -> Calibration {
    Calibration::parse(file).unwrap()
}

fn taught(rig: &mut Rig, mut file: Source, cubes: usize) -> Source {
    for _ in 0..cubes {
        let cube = rig.scrambled();
        let seen = [(rig.look(&cube, &file), cube)];
        file = file.edited(|document| teach(document, &parsed(&file), &seen)).unwrap();
    }
    file
}

fn learned(rig: &mut Rig) -> Source {
    taught(rig, file(&rig.spots()), 6)
}

#[test]
fn hidden_centres_are_white_on_top_and_green_in_front_even_with_black_for_a_colour() {
    for (seed, black) in [None, Some(Face::D), Some(Face::U)].into_iter().enumerate() {
        let mut rig = Rig::new(seed as u64);
        black.into_iter().for_each(|face| rig.colours[face.index()] = [22, 22, 26]);
        for text in [rig.spots(), rig.spots() + &rig.spots_on_shafts()] {
            for cube in [rig.scrambled(), rig.scrambled(), after(TRAPS[1])] {
                rig.assert_reads(&cube, &file(&text));
            }
        }
    }
}

#[test]
fn a_calibration_learns_the_centres_and_learns_them_anew() {
    let mut rig = Rig::new(3);
    let mut file = file(&(rig.spots() + &rig.spots_on_shafts()));
    for order in [[4, 3, 5, 1, 0, 2], [1, 2, 0, 4, 5, 3]] {
        rig.colours = order.map(|colour| WESTERN[colour]);
        file = taught(&mut rig, file, 2);
        for cube in TRAPS.map(after).into_iter().chain([rig.scrambled()]) {
            rig.assert_reads(&cube, &file);
        }
    }
}

#[test]
fn misassembled_cubes_are_named_at_spots() {
    let mut rig = Rig::new(4);
    for file in [file(&rig.spots()), learned(&mut rig)] {
        for (code, swaps) in
            [(Code::Twist, &[[8, 9], [9, 20]][..]), (Code::Flip, &[[5, 10]]), (Code::Parity, &[[5, 7], [10, 19]])]
        {
            for mut cube in [Stickers::SOLVED, rig.scrambled(), rig.scrambled()] {
                swaps.iter().for_each(|&[a, b]| cube.0.swap(a, b));
                let refusal = rig.read(&cube, &file).unwrap_err();
                assert!([code, Code::Unsure].contains(&refusal.code()), "{refusal}");
                assert!(code == Code::Parity || refusal.code() == code, "{refusal}");
            }
        }
    }
}

#[test]
fn a_later_look_proves_a_solved_cube_and_no_other() {
    let mut rig = Rig::new(5);
    let file = learned(&mut rig);
    let cube = rig.scrambled();
    let reading = rig.read(&cube, &file).unwrap();
    assert!(reading.is_plain);
    let solved = reading.check(&rig.look(&Stickers::SOLVED, &file), &Stickers::SOLVED);
    assert!(solved.agreement == Agreement::Agrees && solved.confirmed.identify(&Stickers::SOLVED));
    for moves in ["U", "R'", "F", "D2", "L", "B'", TRAPS[1], TRAPS[2]] {
        let frames = rig.frames(&after(moves));
        for look in [look_of(frames[..1].to_vec(), &file), look_of(frames, &file)] {
            let off = reading.check(&look, &Stickers::SOLVED);
            assert!(off.agreement == Agreement::Differs && !off.confirmed.identify(&Stickers::SOLVED), "{moves}");
        }
    }
    rig.glare = vec![10];
    let glared = reading.check(&rig.look(&Stickers::SOLVED, &file), &Stickers::SOLVED);
    assert!(glared.agreement == Agreement::Agrees && !glared.confirmed.contains(10), "{glared:?}");
}

#[test]
fn a_blurred_or_empty_picture_is_neither_read_nor_confirmed() {
    let mut rig = Rig::new(6);
    let file = learned(&mut rig);
    let calibration = parsed(&file);
    let reading = rig.read(&Stickers::SOLVED, &file).unwrap();
    let blurred = rig.frames(&Stickers::SOLVED).iter().map(|frame| imageops::fast_blur(frame, 6.0)).collect();
    let plain = |grey: u8| vec![RgbImage::from_pixel(SIZE[0], SIZE[1], [grey; 3].into()); 2];
    let tiles = RgbImage::from_fn(SIZE[0], SIZE[1], |x, y| [90 + 90 * ((x / 9 + y / 13) % 2) as u8; 3].into());
    for frames in [blurred, plain(0), plain(200), vec![tiles; 2]] {
        let look = look_of(frames, &file);
        let refusal = classify(&look, &calibration).unwrap_err();
        assert!([Code::NoCube, Code::Unsure].contains(&refusal.code()), "{refusal}");
        assert_eq!(reading.check(&look, &Stickers::SOLVED).confirmed, Places::NONE);
        let unchanged = file.edited(|document| teach(document, &calibration, &[(look, Stickers::SOLVED)]));
        assert_eq!(unchanged.unwrap(), file);
    }
}

#[test]
fn a_person_may_vouch_for_a_cube_under_glare_but_not_for_another() {
    let mut rig = Rig::new(7);
    let file = learned(&mut rig);
    let [cube, other] = [0; 2].map(|_| crate::cube::Cube::from_stickers(&rig.scrambled()).unwrap());
    rig.glare = vec![1, 3, 5, 7, 10, 19];
    let look = rig.look(&cube.stickers(), &file);
    assert!(classify(&look, &parsed(&file)).is_err());
    assert_eq!(confirm(&look, &cube, &parsed(&file)).unwrap().cube, cube);
    assert!(confirm(&look, &other, &parsed(&file)).is_none() && !shows(&look, &other.stickers()));
}

#[test]
fn teaching_follows_fading_stickers_and_stays_small() {
    let mut rig = Rig::new(8);
    let mut file = learned(&mut rig);
    for round in 0..40 {
        rig.colours[1] = [160, 28 + round / 2, 32 + round];
        // As after a solve, every other look is of a solved cube.
        let seen = [rig.scrambled(), Stickers::SOLVED].map(|cube| (rig.look(&cube, &file), cube));
        file = file.edited(|document| teach(document, &parsed(&file), &seen)).unwrap();
    }
    assert!(file.text().len() < 9000, "{}", file.text().len());
    let memory = parsed(&file).memory();
    for (place, colour, seen) in memory.entries() {
        // Each face has from 0.6 to 1 of the light, so only a colour's make-up is compared.
        let shares = |rgb: [u8; 3]| rgb.map(|value| f32::from(value) / rgb.map(f32::from).iter().sum::<f32>());
        let apart = shares(seen.colour).into_iter().zip(shares(rig.colours[colour])).map(|(a, b)| (a - b).abs());
        assert!(apart.fold(0.0, f32::max) < 0.13, "{seen:?} for colour {colour} at {place}");
    }
    let cube = rig.scrambled();
    rig.assert_reads(&cube, &file);
}

#[test]
fn a_moved_spot_forgets_its_colours_whoever_moves_it() {
    let mut rig = Rig::new(9);
    let old = learned(&mut rig);
    let line = old.text().lines().find(|line| line.starts_with("U2 = [")).unwrap();
    let by_hand = file(&old.text().replace(line, "u2 = [0, 7.5, 9] # by hand"));
    let to = toml_edit::Value::from_iter([1, 20, 30]);
    let dragged = old.edited(|document| crate::settings::set(document, "spots.U2", to)).unwrap();
    let removed = old.edited(|document| crate::settings::unset(document, "spots.U2")).unwrap();
    let knows = |file: &Source, place: usize| parsed(file).memory().entries().any(|(at, ..)| at == place);
    assert!(knows(&old, 1));
    for (file, at) in [(by_hand, Some([7.5, 9.0])), (dragged, Some([20.0, 30.0])), (removed, None)] {
        assert_eq!(parsed(&file).spots().iter().find(|spot| spot.place == 1).map(|spot| spot.at), at);
        assert!(!knows(&file, 1) && knows(&file, 3));
    }
}

#[test]
fn another_resolution_is_refused() {
    let mut rig = Rig::new(10);
    let larger = Picture::from(RgbImage::new(2 * SIZE[0], 2 * SIZE[1]));
    let failure = see_spots(&larger, 1, &parsed(&learned(&mut rig))).unwrap_err();
    assert!(failure.code == Code::Config && failure.message.contains("176×144 for picture 1, which is now 352×288"));
    let failure = see_spots(&Picture::from(RgbImage::new(60, 60)), 0, &parsed(&file(&rig.spots()))).unwrap_err();
    assert!(failure.code == Code::Config && failure.message.contains("outside picture 0"), "{failure}");
}
