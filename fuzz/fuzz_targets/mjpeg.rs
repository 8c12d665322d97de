//! Whatever a camera sends, the splitter gives out only whole pieces of it, however the bytes are
//! chunked, and finds its way back to good frames.
#![no_main]

#[path = "../../src/hardware/camera/mjpeg.rs"]
mod mjpeg;

use mjpeg::Splitter;

/// Start, an empty scan header, one byte of data, end.
const SMALLEST_FRAME: &[u8] = b"\xFF\xD8\xFF\xDA\x00\x02\x01\xFF\xD9";
/// A damaged length can swallow this much of what follows.
const LONGEST_SEGMENT: usize = u16::MAX as usize;

libfuzzer_sys::fuzz_target!(|stream: &[u8]| {
    let frames = Splitter::default().feed(stream);
    let mut rest = stream;
    for frame in &frames {
        assert!(frame.starts_with(b"\xFF\xD8") && frame.ends_with(b"\xFF\xD9"));
        let at = rest.windows(frame.len()).position(|window| window == frame).expect("a piece of the stream, in order");
        rest = &rest[at + frame.len()..];
        assert_eq!(Splitter::default().feed(frame), std::slice::from_ref(frame));
    }

    let mut splitter = Splitter::default();
    let chunks = stream.chunks(stream.len() % 7 + 1);
    assert_eq!(chunks.flat_map(|bytes| splitter.feed(bytes)).collect::<Vec<_>>(), frames);

    let recovers = |_| splitter.feed(SMALLEST_FRAME) == [SMALLEST_FRAME];
    assert!((0..LONGEST_SEGMENT / SMALLEST_FRAME.len() + 4).any(recovers));
});
