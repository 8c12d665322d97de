//! Splits a byte stream into whole JPEG pictures.
//!
//! It follows the marker structure, so a thumbnail inside a header does not end a frame, and a
//! frame that is cut off by the start of the next is dropped.

use std::ops::Range;

/// The largest frame, in bytes. A 4K frame at high quality is about a third of this.
const MAX_FRAME: usize = 16 << 20;

/// A header segment shorter than this has no room for a thumbnail.
const THUMBNAIL: usize = 128;

const START: u8 = 0xD8;
const END: u8 = 0xD9;
const SCAN: u8 = 0xDA;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    /// Looking for the start of a picture.
    #[default]
    Outside,
    /// A marker must come next.
    Header,
    LengthHigh,
    LengthLow(u8),
    /// So many bytes of a segment are left.
    Stretch(usize),
    /// Compressed data, which runs until a marker.
    Data,
}

#[derive(Default)]
pub(super) struct Splitter {
    frame: Vec<u8>,
    state: State,
    /// The last byte was 0xFF, and may begin a marker.
    escaped: bool,
    marker: u8,
    /// The last three bytes, whatever frame they belong to.
    recent: [u8; 3],
    /// The lengths of `frame` at which `recent` lies within a header segment that may hold a picture.
    nest: Range<usize>,
}

impl Splitter {
    pub fn is_between_frames(&self) -> bool {
        self.state == State::Outside && !self.escaped
    }

    /// The pictures that `bytes` complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Vec<u8>> {
        bytes.iter().filter_map(|&byte| self.push(byte)).collect()
    }

    fn push(&mut self, byte: u8) -> Option<Vec<u8>> {
        if self.state == State::Outside || self.frame.len() >= MAX_FRAME {
            self.frame.clear();
            self.state = State::Outside;
            self.nest = 0..0;
        }
        self.frame.push(byte);
        self.recent = [self.recent[1], self.recent[2], byte];
        // A frame that is cut off within a segment swallows the start of the next one.
        if self.recent == [0xFF, START, 0xFF] && !self.nest.contains(&self.frame.len()) {
            self.frame = vec![0xFF, START, 0xFF];
            self.state = State::Header;
            self.nest = 0..0;
        }
        let escaped = std::mem::take(&mut self.escaped);
        let after_segment = if self.marker == SCAN { State::Data } else { State::Header };
        self.state = match (self.state, escaped, byte) {
            (State::LengthHigh, ..) => State::LengthLow(byte),
            (State::LengthLow(high), ..) => match usize::from(u16::from_be_bytes([high, byte])) {
                0 | 1 => State::Outside,
                2 => after_segment,
                length => {
                    if (0xE0..=0xEF).contains(&self.marker) && length >= THUMBNAIL {
                        self.nest = self.frame.len() + 3..self.frame.len() + length - 1;
                    }
                    State::Stretch(length - 2)
                }
            },
            (State::Stretch(1), ..) => after_segment,
            (State::Stretch(left), ..) => State::Stretch(left - 1),
            (state, _, 0xFF) => {
                self.escaped = true;
                state
            }
            (_, true, START) => {
                self.frame = vec![0xFF, START];
                self.nest = 0..0;
                State::Header
            }
            (State::Data, true, END) => {
                self.state = State::Outside;
                return Some(std::mem::take(&mut self.frame));
            }
            (State::Data, false, _) | (State::Data, true, 0x00 | 0xD0..=0xD7) => State::Data,
            (State::Header | State::Data, true, 0xC0..=0xCF | SCAN..) => {
                self.marker = byte;
                State::LengthHigh
            }
            _ => State::Outside,
        };
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn jpeg(shade: u8) -> Vec<u8> {
        let picture = image::RgbImage::from_fn(48, 32, |x, y| image::Rgb([(x * y) as u8, shade, (x * 37) as u8]));
        let mut bytes = Vec::new();
        image::codecs::jpeg::JpegEncoder::new(&mut bytes).encode_image(&picture).unwrap();
        bytes
    }

    #[test]
    fn a_thumbnail_does_not_end_its_frame() {
        let thumbnail = jpeg(1);
        let plain = jpeg(2);
        let length = (thumbnail.len() as u16 + 2).to_be_bytes();
        let frame = [&plain[..2], &[0xFF, 0xE1], &length, &thumbnail, &plain[2..]].concat();
        assert_eq!(Splitter::default().feed(&frame), [frame]);
    }

    #[test]
    fn a_cut_off_frame_is_never_given_out() {
        let first = jpeg(1);
        let second = jpeg(2);
        for cut in 0..first.len() {
            assert!(Splitter::default().feed(&[&first[..cut], &second].concat()) == [&second[..]], "cut at {cut}");
        }
    }

    #[test]
    fn an_endless_frame_is_dropped() {
        let mut splitter = Splitter::default();
        let frame = jpeg(1);
        splitter.feed(&frame[..frame.len() - 2]);
        assert!(splitter.feed(&[vec![7; MAX_FRAME], vec![0xFF, END]].concat()).is_empty());
        assert_eq!(splitter.feed(&frame), [frame]);
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn frames_survive_padding_and_any_chunking(chunk in 1..900usize, padding in prop::collection::vec(0..255u8, 0..60)) {
            let stream = [&padding[..], &jpeg(1), &padding, &jpeg(2)].concat();
            let mut splitter = Splitter::default();
            let frames: Vec<_> = stream.chunks(chunk).flat_map(|bytes| splitter.feed(bytes)).collect();
            prop_assert_eq!(frames, [jpeg(1), jpeg(2)]);
        }
    }
}
