//! Records how each colour has looked at each place. The record has a fixed size, and old sightings fade.

use std::array;

use crate::vision::Rgb;

/// A new sighting counts for at least one part in this many, so that ageing stickers and lamps are
/// followed, and one odd picture does little harm.
pub(super) const MAX_TIMES: u8 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::vision) struct ColourRecord {
    pub colour: Rgb,
    /// How many sightings it is the mean of, from 1 to [`MAX_TIMES`].
    pub times: u8,
}

/// By place, and by the face whose centre has the colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::vision) struct Memory(pub [[Option<ColourRecord>; 6]; 54]);

impl Memory {
    pub const EMPTY: Memory = Memory([[None; 6]; 54]);

    /// Each place and colour that has been seen, by place.
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, ColourRecord)> {
        self.0.as_flattened().iter().enumerate().filter_map(|(at, seen)| Some((at / 6, at % 6, (*seen)?)))
    }

    pub fn add(&mut self, place: usize, colour: usize, seen: Rgb) {
        let old = self.0[place][colour].unwrap_or(ColourRecord { colour: seen, times: 0 });
        let times = (old.times + 1).min(MAX_TIMES);
        let blend = |old: f32, new: f32| (old + (new - old) / f32::from(times)).round() as u8;
        let blended = array::from_fn(|channel| blend(old.colour[channel].into(), seen[channel].into()));
        self.0[place][colour] = Some(ColourRecord { colour: blended, times });
    }
}
