//! One picture of a look at spots: the frames side by side, with what each spot was read as.

use image::{Rgb as Pixel, RgbImage, imageops};

use super::see::look_at;
use crate::vision::draw::canvas::{BACKGROUND, BLACK, Canvas, DOUBT, as_read};
use crate::vision::{Calibration, Picture, Reading, Refusal};

/// Each frame is scaled to fit this width and height.
const FRAME: [f32; 2] = [1280.0, 480.0];
/// The width of a letter's dots, in pixels.
const DOT: f32 = 2.0;

/// Marks each spot with the colour and face that it was read as, or without an `outcome` with the
/// colour that lies there. Doubtful stickers get a magenta frame.
pub(crate) fn draw_spots(
    pictures: &[&Picture],
    calibration: &Calibration,
    outcome: Option<Result<&Reading, &Refusal>>,
) -> RgbImage {
    let read = outcome.map(as_read);
    let spots = calibration.spots();
    let frame = |(number, picture): (usize, &&Picture)| {
        let size = picture.size().map(|pixels| pixels as f32);
        let scale = (FRAME[0] / size[0]).min(FRAME[1] / size[1]);
        let [width, height] = size.map(|pixels| (pixels * scale).round().max(1.0) as u32);
        let pixel = |x: u32, y: u32| Pixel(picture.at([x, y].map(|at| (at as f32 + 0.5) / scale)).unwrap_or(BLACK));
        let mut canvas = Canvas(RgbImage::from_fn(width, height, pixel));
        let sampled = look_at(picture, number, &spots).colours();
        for spot in spots.iter().filter(|spot| spot.picture == number) {
            let middle = spot.at.map(|at| at * scale);
            match &read {
                Some((stickers, colours, doubtful)) => {
                    let face = stickers.0[spot.place];
                    canvas.badge(middle, DOT, colours[face.index()], Some(face));
                    if doubtful.contains(&spot.place) {
                        canvas.frame(middle, 8.0 * DOT, 3.0, DOUBT);
                    }
                }
                None => canvas.badge(middle, DOT, sampled[spot.place].unwrap_or(BLACK), None),
            }
        }
        canvas.0
    };
    let frames: Vec<RgbImage> = pictures.iter().enumerate().map(frame).collect();
    let width = frames.iter().map(RgbImage::width).sum::<u32>();
    let height = frames.iter().map(RgbImage::height).max();
    let mut sheet = RgbImage::from_pixel(width.max(1), height.unwrap_or(1), Pixel(BACKGROUND));
    let mut left = 0;
    for frame in &frames {
        imageops::replace(&mut sheet, frame, left, 0);
        left += i64::from(frame.width());
    }
    sheet
}
