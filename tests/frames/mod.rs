//! Renders camera frames of a cube's face, sharing no code with the vision that reads them.

// The benchmark uses only the plain scene.
#![allow(dead_code)]

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The colours of the faces U, R, F, D, L and B.
pub type Scheme = [[u8; 3]; 6];

pub const WESTERN: Scheme =
    [[225, 225, 220], [170, 30, 35], [25, 140, 75], [220, 200, 45], [230, 105, 35], [25, 70, 165]];
/// Blue lies opposite white.
pub const JAPANESE: Scheme = [WESTERN[0], WESTERN[1], WESTERN[2], WESTERN[5], WESTERN[4], WESTERN[3]];
pub const PASTEL: Scheme =
    [[225, 220, 225], [230, 115, 150], [150, 205, 150], [230, 220, 135], [240, 160, 115], [115, 165, 225]];

#[derive(Clone, Copy)]
pub enum Body {
    /// Stickers on plastic of this grey.
    Stickered(u8),
    /// Coloured plastic, with seams that reflect this share of the light.
    Stickerless(f32),
}

#[derive(Clone, Copy)]
pub enum Backdrop {
    Clutter,
    Tiles,
}

#[derive(Clone)]
pub struct Scene {
    pub size: [u32; 2],
    /// The middle of the face, in pixels.
    pub centre: [f32; 2],
    /// Pixels from one sticker to the next.
    pub pitch: f32,
    pub roll_deg: f32,
    /// How far the face leans away from the camera.
    pub tilt_deg: f32,
    pub mirrored: bool,
    pub body: Body,
    pub scheme: Scheme,
    pub backdrop: Backdrop,
    /// Whether the U centre has a logo.
    pub logo: bool,
    /// The colour of two fingers that reach over the left and right stickers.
    pub grippers: Option<[u8; 3]>,
    /// Stickers (0 to 53) that a reflection turns white.
    pub glare: Vec<usize>,
    /// Multiplies red, green and blue on every face.
    pub gain: [f32; 3],
    /// How far each face's gain strays from that, as a share.
    pub drift: f32,
    pub blur_px: f32,
    /// The largest noise, in levels.
    pub noise: f32,
}

impl Default for Scene {
    fn default() -> Scene {
        Scene {
            size: [320, 240],
            centre: [150.0, 128.0],
            pitch: 43.0,
            roll_deg: 2.0,
            tilt_deg: 0.0,
            mirrored: false,
            body: Body::Stickered(20),
            scheme: WESTERN,
            backdrop: Backdrop::Clutter,
            logo: false,
            grippers: None,
            glare: Vec::new(),
            gain: [1.0; 3],
            drift: 0.05,
            blur_px: 0.6,
            noise: 4.0,
        }
    }
}

impl Scene {
    /// The plain scene as a 640×480 webcam sees it.
    pub fn webcam() -> Scene {
        Scene { size: [640, 480], centre: [300.0, 256.0], pitch: 86.0, ..Scene::default() }
    }

    /// One side (0 to 5) of a cube that is given as 54 letters.
    pub fn face(&self, cube: &str, side: usize) -> RgbImage {
        self.render(side, |x, y| self.on_face(&cube.as_bytes()[9 * side..][..9], side, x, y))
    }

    /// The scene with the cube taken out.
    pub fn empty(&self) -> RgbImage {
        self.render(0, |_, _| None)
    }

    fn render(&self, side: usize, front: impl Fn(f32, f32) -> Option<[f32; 3]>) -> RgbImage {
        let mut rng = ChaCha8Rng::seed_from_u64(side as u64);
        let exposure = 1.0 + self.drift * rng.random_range(-1.0..1.0);
        let gain = self.gain.map(|gain| gain * exposure * (1.0 + self.drift / 2.0 * rng.random_range(-1.0..1.0)));
        let sharp = RgbImage::from_fn(self.size[0], self.size[1], |x, y| {
            let x = x as f32;
            let y = y as f32;
            let colour = front(x, y).unwrap_or_else(|| self.behind(x, y));
            let falloff = 1.05 - 0.1 * x / self.size[0] as f32;
            Rgb([0, 1, 2].map(|channel| (colour[channel] * gain[channel] * falloff) as u8))
        });
        let mut frame = image::imageops::blur(&sharp, self.blur_px);
        for value in frame.iter_mut() {
            *value = (f32::from(*value) + self.noise * rng.random_range(-1.0..1.0)).round() as u8;
        }
        frame
    }

    fn behind(&self, x: f32, y: f32) -> [f32; 3] {
        match self.backdrop {
            Backdrop::Tiles if x % 24.0 < 3.0 || y % 24.0 < 3.0 => [50.0; 3],
            Backdrop::Tiles => [170.0, 120.0, 90.0],
            Backdrop::Clutter if (x + 0.4 * y) % 97.0 < 14.0 => [150.0, 150.0, 160.0],
            Backdrop::Clutter if (y - 0.1 * x + 200.0) % 131.0 < 11.0 => [190.0, 160.0, 40.0],
            Backdrop::Clutter => [70.0 + 25.0 * (x / 31.0).sin(), 65.0 + 20.0 * (y / 23.0).cos(), 60.0],
        }
    }

    /// The colour at a pixel, if the cube or a gripper is there.
    fn on_face(&self, letters: &[u8], side: usize, x: f32, y: f32) -> Option<[f32; 3]> {
        let x = (x - self.centre[0]) / self.pitch;
        let y = (y - self.centre[1]) / self.pitch;
        let (sin, cos) = self.roll_deg.to_radians().sin_cos();
        let (x, y) = (x * cos + y * sin, y * cos - x * sin);
        // The camera stands eight cells from the face.
        let (sin, cos) = self.tilt_deg.to_radians().sin_cos();
        let v = y / (cos - y * sin / 8.0);
        let u = x * (1.0 + v * sin / 8.0) * if self.mirrored { -1.0 } else { 1.0 };
        if let Some(colour) = self.grippers.filter(|_| u.abs() > 0.95 && v.abs() < 0.2) {
            return Some(colour.map(f32::from));
        }
        if u.abs() >= 1.5 || v.abs() >= 1.5 {
            return None;
        }
        let sticker = 3 * (v + 1.5) as usize + (u + 1.5) as usize;
        let colour = self.scheme[b"URFDLB".iter().position(|&letter| letter == letters[sticker])?].map(f32::from);
        let du = u - u.round();
        let dv = v - v.round();
        // A square with rounded corners.
        let reach = (du.powi(8) + dv.powi(8)).powf(0.125);
        let inked = self.logo && (side, sticker) == (0, 4) && reach < 0.3 && ((du + dv) * 25.0).sin() > 0.0;
        Some(match self.body {
            Body::Stickered(grey) if reach > 0.43 => [grey.into(); 3],
            Body::Stickerless(seam) if reach > 0.475 => colour.map(|value| value * seam),
            _ if self.glare.contains(&(9 * side + sticker)) => [255.0; 3],
            _ if inked => [180.0, 20.0, 30.0],
            _ => colour,
        })
    }
}

pub fn encode(frame: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    frame.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}
