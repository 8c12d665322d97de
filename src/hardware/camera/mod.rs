//! The camera: a stream of JPEG frames, each with the earliest time at which it can have been taken.
//!
//! Every kind of camera is a child process that writes MJPEG, because a stalled V4L2 call cannot be
//! interrupted but a process can be killed.

mod mjpeg;
mod settings;
mod source;
pub(crate) mod webcam;

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{Device, Latch, Worker, lock};
use crate::failure::Failure;

use mjpeg::Splitter;
pub(crate) use settings::{CameraKind, CameraSettings};
pub(crate) use source::{Controls, Program, Source, Stream};

/// `rpicam-vid` takes some seconds to start on a Pi Zero.
const FIRST_FRAME: Duration = Duration::from_secs(10);
const NEXT_FRAME: Duration = Duration::from_secs(2);
/// How closely the time at which a frame was written is known.
const POLL: Duration = Duration::from_millis(2);
const KEPT_FRAMES: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub jpeg: Arc<[u8]>,
    /// Counts frames since the start.
    pub number: u64,
    /// It was taken no earlier than this.
    pub taken_after: Instant,
    written_after: Instant,
}

#[derive(Default)]
struct Shared {
    frames: VecDeque<Frame>,
    /// The last frame, which outlives a change of controls but not a failure.
    on_show: Option<Frame>,
    count: u64,
    controls: Controls,
    /// What the source said about settings that it could not apply.
    warnings: Vec<String>,
}

pub(crate) struct Camera {
    pub device: Arc<Device>,
    shared: Arc<(Mutex<Shared>, Condvar)>,
    /// How many frames may be on their way inside the camera at once.
    in_flight: usize,
    adjustable: bool,
    worker: Worker,
}

impl Camera {
    /// `time_scale` is above 1 only for a simulated camera that runs faster than life.
    pub fn start(
        settings: &CameraSettings,
        mut source: Box<dyn Source>,
        controls: Controls,
        time_scale: f64,
    ) -> Camera {
        let device = Device::new("camera");
        let shared = Arc::new((Mutex::new(Shared { controls, ..Shared::default() }), Condvar::new()));
        let latency = Duration::from_secs_f64(settings.latency_ms / 1e3 / time_scale);
        let (own, adjustable) = (shared.clone(), source.is_adjustable());
        let worker = Worker::spawn(&device, move |device| {
            let streamed = stream(device, source.as_mut(), &own, latency);
            let mut shared = lock(&own.0);
            shared.frames.clear();
            shared.on_show.take_if(|_| streamed.is_err());
            streamed
        });
        let in_flight = ((settings.latency_ms / 1e3 * f64::from(settings.fps.0)).round() as usize).min(3);
        Camera { device, shared, in_flight, adjustable, worker }
    }

    pub fn latest(&self) -> Option<Frame> {
        lock(&self.shared.0).frames.back().cloned()
    }

    /// For people to look at: while the camera starts again with other controls, the last frame stays.
    pub fn on_show(&self) -> Option<Frame> {
        lock(&self.shared.0).on_show.clone()
    }

    pub fn warnings(&self) -> Vec<String> {
        lock(&self.shared.0).warnings.clone()
    }

    /// Frames from now on are taken with these controls.
    pub fn set_controls(&self, controls: Controls) {
        let mut shared = lock(&self.shared.0);
        if self.adjustable && shared.controls != controls {
            shared.controls = controls;
            shared.frames.clear();
        }
    }

    /// The newest frame, once there is one that was surely taken after `since` and is later than
    /// frame number `after`. `None` if the latch trips first.
    ///
    /// The latency bounds a frame's age while the computer keeps up. When it does not, the frames
    /// in flight are older than that, so they are counted off as well.
    pub fn fresh(&self, since: Instant, after: u64, latch: &Latch) -> Result<Option<Frame>, Failure> {
        let deadline = Instant::now() + FIRST_FRAME + NEXT_FRAME;
        let mut shared = lock(&self.shared.0);
        while !latch.is_tripped() {
            let written = shared.frames.iter().filter(|frame| frame.written_after >= since).count();
            let newest = shared.frames.back().filter(|frame| frame.taken_after >= since && frame.number > after);
            if let Some(frame) = newest.filter(|_| written > self.in_flight) {
                return Ok(Some(frame.clone()));
            }
            if let Some(problem) = self.device.problem() {
                return Err(problem);
            }
            if Instant::now() > deadline {
                return Err(Failure::new("camera", "the camera's frames come too slowly; check `camera.fps`"));
            }
            shared = self.shared.1.wait_timeout(shared, 5 * POLL).unwrap_or_else(PoisonError::into_inner).0;
        }
        Ok(None)
    }

    pub fn quit(&self) {
        self.worker.quit();
    }
}

/// Serves one stream, until it fails or other controls are wanted.
fn stream(
    device: &Device,
    source: &mut dyn Source,
    (shared, arrival): &(Mutex<Shared>, Condvar),
    latency: Duration,
) -> Result<(), Failure> {
    let controls = lock(shared).controls;
    // Whatever is read was written after the pipe was last seen empty, however late we read it.
    let mut last_empty = Instant::now();
    let mut stream = source.open(controls)?;
    let (mut splitter, mut buffer) = (Splitter::default(), vec![0; 1 << 16]);
    let (mut deadline, mut frame_began, mut junk) = (last_empty + FIRST_FRAME, last_empty, false);
    while device.beat() && lock(shared).controls == controls {
        let asked = Instant::now();
        let waiting = stream.read(&mut buffer, Duration::ZERO)?;
        let length = if waiting > 0 { waiting } else { stream.read(&mut buffer, POLL)? };
        if waiting == 0 {
            last_empty = asked;
        }
        if splitter.is_between_frames() {
            frame_began = last_empty;
        }
        junk |= length > 0;
        let arrived = Instant::now();
        for jpeg in splitter.feed(&buffer[..length]) {
            let written_after = std::mem::replace(&mut frame_began, last_empty);
            let taken_after = written_after.checked_sub(latency).unwrap_or(written_after);
            let mut shared = lock(shared);
            if shared.controls != controls {
                return Ok(());
            }
            shared.count += 1;
            shared.warnings = stream.warnings();
            let frame = Frame { jpeg: jpeg.into(), number: shared.count, taken_after, written_after };
            if shared.frames.len() == KEPT_FRAMES {
                shared.frames.pop_front();
            }
            shared.frames.push_back(frame.clone());
            shared.on_show = Some(frame);
            arrival.notify_all();
            device.set_ready();
            (deadline, junk) = (arrived + NEXT_FRAME, false);
        }
        if arrived > deadline {
            return Err(stream.failure(match junk {
                true => "sends no whole JPEG frames; check its cable, and that it is set to write MJPEG",
                false => "sends no frames; check its cable and its power",
            }));
        }
    }
    Ok(())
}
