//! The panel's worker. It stops the robot by itself, and waits for nobody: gestures go into a queue,
//! and the light's pattern is a number that others set.

use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::gesture::{Debouncer, Gesture};
use super::settings::{Buzzer, PanelSettings};
use crate::error::{Code, Failure};
use crate::hardware::pins::header::{Header, Output};
use crate::hardware::worker::Worker;
use crate::hardware::{Cause, Device, DeviceKind, Stopper};
use crate::sync::lock;

const TICK: Duration = Duration::from_millis(5);

const STUCK: &str = "the button is stuck or shorted, and so could not stop a run; free it, or check its wires";

/// A slow blink. A pattern is the light over two seconds, an eighth of a second a bit from the highest down.
pub(crate) const BUSY_LIGHT: u16 = 0b1111_0000_1111_0000;

/// How long each bit of a tune lasts.
const NOTE: Duration = Duration::from_millis(60);

/// What the worker and everyone else tell each other.
#[derive(Default)]
struct Signals {
    pattern: AtomicU16,
    /// What is left to play, from the highest bit down.
    tune: AtomicU16,
    down: AtomicBool,
}

pub(crate) struct Panel {
    pub device: Arc<Device>,
    gestures: Mutex<Receiver<(Gesture, Instant)>>,
    signals: Arc<Signals>,
    worker: Worker,
}

impl Panel {
    /// `None` if there is nothing on it.
    pub fn start(settings: PanelSettings, header: Arc<dyn Header>, stopper: Stopper) -> Option<Panel> {
        settings.buttons().map(|button| button.pin).chain(settings.outputs()).next()?;
        let signals = Arc::new(Signals { pattern: BUSY_LIGHT.into(), ..Signals::default() });
        let device = Device::new(DeviceKind::Panel);
        let (sender, gestures) = mpsc::sync_channel(1);
        let server = Server { settings, header, stopper, gestures: sender, signals: signals.clone() };
        let worker = Worker::spawn(&device, move |device| server.serve(device));
        Some(Panel { device, gestures: Mutex::new(gestures), signals, worker })
    }

    /// The next gesture that stopped nothing, and its time, if there is one within `timeout`.
    pub fn gesture(&self, timeout: Duration) -> Option<(Gesture, Instant)> {
        let gesture = lock(&self.gestures).recv_timeout(timeout);
        // A panel that has quit must not make its reader spin.
        if gesture == Err(RecvTimeoutError::Disconnected) {
            thread::sleep(timeout);
        }
        gesture.ok()
    }

    pub fn is_down(&self) -> bool {
        self.signals.down.load(Ordering::SeqCst)
    }

    pub fn show(&self, pattern: u16) {
        self.signals.pattern.store(pattern, Ordering::Relaxed);
    }

    /// Has the buzzer play `tune`, from its highest bit down.
    pub fn sound(&self, tune: u16) {
        self.signals.tune.store(tune, Ordering::Relaxed);
    }

    pub fn quit(&self) {
        self.worker.quit();
    }
}

struct Server {
    settings: PanelSettings,
    header: Arc<dyn Header>,
    stopper: Stopper,
    gestures: SyncSender<(Gesture, Instant)>,
    signals: Arc<Signals>,
}

/// Lives as long as the button is watched. However that ends, no task goes on without it.
struct Watching<'a>(&'a Stopper);

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        self.0.stop_any_task(Cause::ButtonFailure);
    }
}

impl Server {
    fn open_buzzer(&self, Buzzer { pin, tone_hz }: Buzzer) -> Result<Output, Failure> {
        let Some(period_s) = tone_hz.map(f64::recip) else { return self.header.output(pin, false) };
        let mut pulses = self.header.soft_pwm(pin, Duration::from_secs_f64(period_s))?;
        // A buzzer that fails is no reason to stop the robot.
        Ok(Box::new(move |on| drop(pulses(on.then_some(period_s * 1e6 / 2.0)))))
    }

    fn serve(&self, device: &Device) -> Result<(), Failure> {
        let mut light = self.settings.light.map(|pin| self.header.output(pin, false)).transpose()?;
        let mut buzzer = self.settings.buzzer.map(|buzzer| self.open_buzzer(buzzer)).transpose()?;
        let started = Instant::now();
        let mut buttons = Vec::new();
        for button in self.settings.buttons() {
            let mut input = self.header.input(button.pin, button.pull)?;
            buttons.push((button, Debouncer::new(button.is_down(input.is_high()), started), input));
        }
        let mut shown = None;
        let mut played = started;
        let mut watching = None;
        let tick = TICK / buttons.len().max(1) as u32;
        while device.beat() {
            if buttons.is_empty() {
                thread::sleep(TICK);
            }
            let mut made = None;
            for (button, debouncer, input) in &mut buttons {
                let edge = input.edge(tick)?;
                let now = Instant::now();
                watching.get_or_insert_with(|| Watching(&self.stopper));
                if let Some(gesture) = debouncer.update(edge.map(|high| button.is_down(high)), now) {
                    let is_first = self.settings.button.is_some_and(|first| first.pin == button.pin);
                    made = Some((if is_first { gesture } else { Gesture::SecondButton }, now));
                }
            }
            let now = Instant::now();
            self.signals.down.store(buttons.iter().any(|(_, debouncer, _)| debouncer.is_down()), Ordering::SeqCst);
            // Only now, as whatever it starts is refused while the button still counts as down.
            let _ = made.map(|gesture| self.gestures.try_send(gesture));
            // The level stops, not the edge: a button that was down before the start has no edge to give.
            for (_, debouncer, _) in &mut buttons {
                if debouncer.is_down() && self.stopper.stop_any_task(Cause::Button) {
                    debouncer.spend();
                }
            }
            match buttons.iter().any(|(_, debouncer, _)| debouncer.is_stuck(now)) {
                true => device.set_problem(Failure::new(Code::Gpio, STUCK)),
                false => device.set_ready(),
            }
            let slot = (now - started).as_millis() / 125 % 16;
            if let Some(light) = light.as_mut().filter(|_| shown.replace(slot) != Some(slot)) {
                light(self.signals.pattern.load(Ordering::Relaxed) << slot & 0x8000 != 0);
            }
            if let Some(buzzer) = buzzer.as_mut().filter(|_| now - played >= NOTE) {
                played = now;
                buzzer(
                    self.signals
                        .tune
                        .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |tune| Some(tune << 1))
                        .unwrap_or(0)
                        & 0x8000
                        != 0,
                );
            }
        }
        light.iter_mut().chain(&mut buzzer).for_each(|output| output(false));
        Ok(())
    }
}
