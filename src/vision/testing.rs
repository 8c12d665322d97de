//! Cameras at the corners of a cube, drawn for the tests of spots. They share no geometry with the
//! code that reads them.

use std::array;

use image::RgbImage;
use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Calibration, Look, Picture, Reading, Refusal, Rgb, classify, see_spots};
use crate::cube::{Cube, Face, Stickers, parse_moves, sticker_name};
use crate::settings::Source;

/// White, red, green, yellow, orange and blue.
pub const WESTERN: [Rgb; 6] =
    [[215, 215, 210], [160, 28, 32], [25, 135, 72], [210, 195, 45], [220, 98, 32], [25, 68, 160]];
pub const SIZE: [u32; 2] = [176, 144];
/// Pixels to the width of a sticker.
const PITCH: f32 = 25.0;
const SHAFT: Rgb = [150, 150, 155];

pub fn after(moves: &str) -> Stickers {
    Stickers::SOLVED.after(&parse_moves(moves).unwrap())
}

fn normal(face: Face) -> Vector3<f32> {
    [Vector3::y(), Vector3::x(), Vector3::z(), -Vector3::y(), -Vector3::x(), -Vector3::z()][face.index()]
}

#[derive(Clone, Copy)]
enum Thing {
    Sticker(usize),
    Fixed(Rgb),
}

/// One camera, as what lies at each of its pixels.
struct Camera(Vec<Thing>);

impl Camera {
    fn new(faces: [Face; 3], rng: &mut ChaCha8Rng) -> Camera {
        let ahead =
            -faces.map(|face| normal(face) * rng.random_range(0.85..1.15)).iter().sum::<Vector3<f32>>().normalize();
        let level = ahead.cross(&Vector3::y()).normalize();
        let roll = rng.random_range(0.0..6.0f32);
        let right = level * roll.cos() + ahead.cross(&level) * roll.sin();
        let thing = |pixel: u32| {
            let [x, y] = [pixel % SIZE[0], pixel / SIZE[0]];
            let ray = (right * (x as f32 - 84.0) + ahead.cross(&right) * (y as f32 - 72.0)) / PITCH;
            let on_face = |face: Face| {
                let point = ray + ahead * (1.5 - ray.dot(&normal(face))) / ahead.dot(&normal(face));
                let [_, across, down, _] = face.borders().map(|side| point.dot(&normal(side)));
                let is_gap = [across, down].iter().any(|at| (at - at.round()).abs() > 0.44);
                (across.abs() < 1.5 && down.abs() < 1.5).then(|| match is_gap {
                    true => Thing::Fixed([20; 3]),
                    false => Thing::Sticker(9 * face.index() + 3 * (down + 1.5) as usize + (across + 1.5) as usize),
                })
            };
            let on_shaft = |face: &Face| {
                let axis = normal(*face) - ahead * normal(*face).dot(&ahead);
                (ray - axis * (ray.dot(&axis) / axis.norm_squared()).max(1.5)).norm() < 0.4
            };
            let room = Thing::Fixed([70 + (x / 3) as u8, 110 - (y / 4) as u8, 90]);
            if faces.iter().any(on_shaft) {
                Thing::Fixed(SHAFT)
            } else {
                faces.into_iter().find_map(on_face).unwrap_or(room)
            }
        };
        Camera((0..SIZE[0] * SIZE[1]).map(thing).collect())
    }

    /// The pixels that show a place.
    fn pixels(&self, place: usize) -> Vec<[f32; 2]> {
        let shown = (0..).zip(&self.0).filter(|(_, thing)| matches!(thing, Thing::Sticker(at) if *at == place));
        shown.map(|(pixel, _): (u32, _)| [(pixel % SIZE[0]) as f32, (pixel / SIZE[0]) as f32]).collect()
    }
}

/// Cameras in poses that the seed chooses. Each face has its own light, and the exposure wanders.
pub struct Rig {
    cameras: Vec<Camera>,
    /// The colour of each face's centre.
    pub colours: [Rgb; 6],
    /// Places that a lamp's reflection turns white.
    pub glare: Vec<usize>,
    light: [f32; 6],
    pub rng: ChaCha8Rng,
}

impl Rig {
    pub fn new(seed: u64) -> Rig {
        Rig::with(seed, &[[Face::U, Face::R, Face::F], [Face::D, Face::B, Face::L]])
    }

    pub fn with(seed: u64, corners: &[[Face; 3]]) -> Rig {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let cameras = corners.iter().map(|&faces| Camera::new(faces, &mut rng)).collect();
        Rig { cameras, colours: WESTERN, glare: Vec::new(), light: array::from_fn(|_| rng.random_range(0.6..1.0)), rng }
    }

    pub fn scrambled(&mut self) -> Stickers {
        Cube::random(&mut self.rng).stickers()
    }

    /// Whether a picture shows this place at this pixel.
    pub fn shows(&self, picture: usize, place: usize, at: [f32; 2]) -> bool {
        self.cameras[picture].pixels(place).contains(&at)
    }

    /// A calibration with a spot in the middle of each sticker that is mostly in view.
    pub fn spots(&self) -> String {
        let mut text = "[spots]\n".to_owned();
        for (place, (number, camera)) in
            (0..54).flat_map(|place| self.cameras.iter().enumerate().map(move |camera| (place, camera)))
        {
            let pixels = camera.pixels(place);
            if pixels.len() > 130 && place % 9 != 4 {
                let [x, y] = [0, 1].map(|axis| pixels.iter().map(|at| at[axis]).sum::<f32>() as usize / pixels.len());
                text += &format!("{} = [{number}, {x}, {y}]\n", sticker_name(place));
            }
        }
        text
    }

    /// The lines that put a spot on the shaft over each centre.
    pub fn spots_on_shafts(&self) -> String {
        let spot = |face: Face| {
            let number = face.index() / 3;
            let place = 9 * face.index();
            let pixels: Vec<_> =
                [1, 3, 5, 7].iter().flat_map(|edge| self.cameras[number].pixels(place + edge)).collect();
            let [x, y] = [0, 1].map(|axis| pixels.iter().map(|at| at[axis]).sum::<f32>() as usize / pixels.len());
            format!("{face}5 = [{number}, {x}, {y}]\n")
        };
        Face::ALL.map(spot).concat()
    }

    pub fn frames(&mut self, cube: &Stickers) -> Vec<RgbImage> {
        let rng = &mut self.rng;
        let frame = |camera: &Camera| {
            let exposure = rng.random_range(0.8..1.1);
            let gain = [0; 3].map(|_| exposure * rng.random_range(0.96..1.04));
            let shade: [f32; 54] = array::from_fn(|at| self.light[at / 9] * rng.random_range(0.93..1.07));
            let pixel = |thing: &Thing| {
                let (colour, light) = match *thing {
                    Thing::Sticker(at) if self.glare.contains(&at) => ([255; 3], 2.0),
                    Thing::Sticker(at) => (self.colours[cube.0[at].index()], shade[at]),
                    Thing::Fixed(colour) => (colour, 1.0),
                };
                let noise = rng.random_range(-3.0..3.0);
                [0, 1, 2].map(|channel| (f32::from(colour[channel]) * light * gain[channel] + noise) as u8)
            };
            RgbImage::from_vec(SIZE[0], SIZE[1], camera.0.iter().flat_map(pixel).collect()).unwrap()
        };
        self.cameras.iter().map(frame).collect()
    }

    pub fn look(&mut self, cube: &Stickers, file: &Source) -> Look {
        look_of(self.frames(cube), file)
    }

    pub fn read(&mut self, cube: &Stickers, file: &Source) -> Result<Reading, Refusal> {
        classify(&self.look(cube, file), &Calibration::parse(file).unwrap())
    }

    #[track_caller]
    pub fn assert_reads(&mut self, cube: &Stickers, file: &Source) {
        assert_eq!(
            self.read(cube, file).map(|reading| reading.cube.stickers()).map_err(|why| why.to_string()),
            Ok(*cube)
        );
    }
}

pub fn look_of(frames: Vec<RgbImage>, file: &Source) -> Look {
    let calibration = Calibration::parse(file).unwrap();
    let looks =
        frames.into_iter().enumerate().map(|(number, frame)| see_spots(&Picture::from(frame), number, &calibration));
    looks.fold(Look::EMPTY, |all, look| all.and(&look.unwrap()))
}
