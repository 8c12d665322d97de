//! The button and the status light.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::gesture::Debouncer;
pub(crate) use super::gesture::Gesture;
use super::pins::Header;
use super::{Device, Worker};
use crate::settings::Whole;

const TICK: Duration = Duration::from_millis(5);

/// The `[button]` and `[light]` tables. The button closes its pin to ground; the light is on while
/// its pin is high.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PinSettings {
    pub pin: Whole<u8>,
}

/// Who the panel works for.
pub(crate) trait Listener: Send + Sync {
    /// Says whether the gesture was acted on; a press that stopped a run does nothing more.
    fn gesture(&self, gesture: Gesture) -> bool;
    fn button_stuck(&self, stuck: bool);
    /// The light over two seconds, an eighth of a second a bit, from the highest bit down.
    fn light_pattern(&self) -> u16;
}

pub(crate) fn spawn(
    device: &Arc<Device>,
    header: Arc<dyn Header>,
    [button, light]: [Option<PinSettings>; 2],
    listener: Arc<dyn Listener>,
) -> Worker {
    Worker::spawn(device, move |device| {
        let mut light = light.map(|light| header.output(light.pin.0, false)).transpose()?;
        let mut button = button.map(|button| header.input(button.pin.0)).transpose()?;
        let started = Instant::now();
        let mut debouncer = Debouncer::new(button.as_mut().is_some_and(|button| !button.is_high()), started);
        let mut shown = None;
        while device.beat() {
            let edge = match &mut button {
                Some(button) => button.edge(TICK)?,
                None => {
                    thread::sleep(TICK);
                    None
                }
            };
            device.set_ready();
            let now = Instant::now();
            if debouncer.update(edge.map(|high| !high), now).is_some_and(|gesture| listener.gesture(gesture)) {
                debouncer.spend();
            }
            let slot = (now - started).as_millis() / 125 % 16;
            if shown.replace(slot) != Some(slot) {
                listener.button_stuck(debouncer.is_stuck(now));
                light.iter_mut().for_each(|light| light(listener.light_pattern() << slot & 0x8000 != 0));
            }
        }
        light.iter_mut().for_each(|light| light(false));
        Ok(())
    })
}
