//! A recording holds one camera's pictures from a self-calibration, reduced to the cells whose colour changed.

use std::array;
use std::ops::Range;

use crate::vision::Picture;
use crate::vision::linear::quantile;

/// Pictures are averaged down to at most this many cells, which bounds both time and memory.
const MAX_CELLS: u32 = 320 * 240;
/// Added to a value before its logarithm is taken, so that noise in the dark counts for little.
const PEDESTAL: f32 = 30.0;
/// Steps to a unit of that logarithm, which then fits a byte.
const STEPS: f32 = 110.0;
/// A cell has changed if its channels scatter by more than this, in those steps: 9% of a value.
const MIN_SCATTER: f32 = 10.0;
/// Of the cells, one in so many is used to follow the exposure.
const SPARSE: usize = 13;

/// The logarithms of a cell that is neither black nor white.
const GRADED: Range<u8> = 40..235;

/// One picture, as logarithms of its cells' colours.
pub(super) struct Frame {
    /// The picture's width and height.
    pub size: [u32; 2],
    /// Cells in a row.
    width: usize,
    /// The picture's pixels across one cell.
    pitch: u32,
    cells: Vec<[u8; 3]>,
}

impl Frame {
    pub fn new(picture: &Picture) -> Frame {
        let (pixels, shrunk_by) = picture.kept();
        let fits = |step: &u32| (pixels.width() / step) * (pixels.height() / step) <= MAX_CELLS;
        let step = (1..).find(fits).unwrap_or(1) as usize;
        let logs: [u8; 256] = array::from_fn(|value| (STEPS * (1.0 + value as f32 / PEDESTAL).ln()).round() as u8);
        let width = pixels.width() as usize / step;
        let row_bytes = 3 * pixels.width() as usize;
        let mut cells = Vec::new();
        for band in pixels.as_raw().chunks_exact(step * row_bytes) {
            let mut sums = vec![0u32; row_bytes];
            for row in band.chunks_exact(row_bytes) {
                sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += u32::from(value));
            }
            cells.extend(sums.as_chunks::<3>().0.chunks_exact(step).map(|columns| {
                let sum = |channel: usize| columns.iter().map(|column| column[channel]).sum::<u32>();
                array::from_fn(|channel| logs[(sum(channel) / (step * step) as u32) as usize])
            }));
        }
        Frame { size: picture.size(), width, pitch: step as u32 * shrunk_by, cells }
    }
}

/// One cell's colour in each look, less its mean. The fourth channel is zero, and fills a vector register.
pub(super) type Series = Vec<[f32; 4]>;

pub(super) fn square(colour: [f32; 4]) -> f32 {
    colour.iter().map(|value| value * value).sum()
}

/// The squared distance between two colours.
pub(super) fn squared_distance(a: [f32; 4], b: [f32; 4]) -> f32 {
    square(array::from_fn(|channel| a[channel] - b[channel]))
}

pub(super) struct Recording {
    frames: Vec<Frame>,
    /// What exposure and white balance added to each look.
    gains: Vec<[f32; 3]>,
    /// The cells that changed, in order.
    pub changing: Vec<usize>,
}

impl Recording {
    /// There is at least one frame, and all are of one size.
    pub fn new(frames: Vec<Frame>) -> Recording {
        let mut recording = Recording { gains: vec![[0.0; 3]; frames.len()], frames, changing: Vec::new() };
        let scatter = |recording: &Recording, cell: usize| {
            (recording.series(cell).into_iter().map(square).sum::<f32>() / (3 * recording.frames.len()) as f32).sqrt()
        };
        // Exposure shows in what stands still: the steadier half of the cells that are neither black nor white.
        let is_graded = |&cell: &usize| recording.frames[0].cells[cell].iter().all(|log| GRADED.contains(log));
        let mut steady: Vec<_> = (0..recording.len())
            .step_by(SPARSE)
            .filter(is_graded)
            .map(|cell| (scatter(&recording, cell), cell))
            .collect();
        steady.sort_by(|a, b| a.0.total_cmp(&b.0));
        let series: Vec<Series> = steady[..steady.len() / 2].iter().map(|&(_, cell)| recording.series(cell)).collect();
        for (look, gain) in recording.gains.iter_mut().enumerate().filter(|_| !series.is_empty()) {
            *gain = array::from_fn(|channel| {
                quantile(&mut series.iter().map(|series| series[look][channel]).collect::<Vec<_>>(), 0.5)
            });
        }
        recording.changing = (0..recording.len()).filter(|&cell| scatter(&recording, cell) > MIN_SCATTER).collect();
        recording
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.frames[0].cells.len()
    }

    /// Cells in a row.
    pub fn width(&self) -> usize {
        self.frames[0].width
    }

    /// The picture's width and height.
    pub fn size(&self) -> [u32; 2] {
        self.frames[0].size
    }

    /// The pixel in the middle of a cell.
    pub fn pixel(&self, cell: usize) -> [f32; 2] {
        let pitch = self.frames[0].pitch;
        [cell % self.width(), cell / self.width()].map(|at| (at as u32 * pitch + pitch / 2) as f32)
    }

    fn colour(&self, look: usize, cell: usize) -> [f32; 4] {
        let [red, green, blue] = self.frames[look].cells[cell].map(f32::from);
        let gain = self.gains[look];
        [red - gain[0], green - gain[1], blue - gain[2], 0.0]
    }

    pub fn series(&self, cell: usize) -> Series {
        let mut series: Series = (0..self.frames.len()).map(|look| self.colour(look, cell)).collect();
        let sum = series.iter().fold([0.0; 4], |sum: [f32; 4], colour| array::from_fn(|at| sum[at] + colour[at]));
        let mean = sum.map(|sum| sum / series.len() as f32);
        series.iter_mut().for_each(|colour| *colour = array::from_fn(|at| colour[at] - mean[at]));
        series
    }

    /// How many cells have clearly another colour in `look` than in the one before.
    pub fn changes(&self, look: usize) -> usize {
        let least = 3.0 * (3.0 * MIN_SCATTER).powi(2);
        self.changing
            .iter()
            .filter(|&&cell| squared_distance(self.colour(look - 1, cell), self.colour(look, cell)) > least)
            .count()
    }
}
