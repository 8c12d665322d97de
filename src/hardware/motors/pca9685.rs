//! The registers of a PCA9685, a 16-channel PWM chip on I2C.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::failure::Failure;
use crate::hardware::lock;
use crate::hardware::pins::{Bus, Pulses};

const MODE1: u8 = 0x00;
const FIRST_CHANNEL: u8 = 0x06;
const PRESCALE: u8 = 0xFE;
const SLEEP: u8 = 0x10;
const AUTO_INCREMENT: u8 = 0x20;
const FULL_OFF: u16 = 0x1000;

/// 25 MHz / 4096 / (121 + 1) is 50.03 Hz.
const DIVIDER: u8 = 121;
const COUNT_US: f64 = (DIVIDER as f64 + 1.0) / 25.0;

pub(super) struct Pca9685(Arc<Mutex<Bus>>);

impl Pca9685 {
    pub fn new(mut bus: Bus) -> Result<Pca9685, Failure> {
        // The prescaler takes a value only in sleep, and the oscillator needs 500 µs to start.
        bus(&[MODE1, SLEEP | AUTO_INCREMENT])?;
        bus(&[PRESCALE, DIVIDER])?;
        bus(&[MODE1, AUTO_INCREMENT])?;
        std::thread::sleep(Duration::from_millis(1));
        Ok(Pca9685(Arc::new(Mutex::new(bus))))
    }

    pub fn channel(&self, channel: u8) -> Pulses {
        let bus = self.0.clone();
        Box::new(move |width_us| {
            let [low, high] = width_us.map_or(FULL_OFF, |us| (us / COUNT_US).round() as u16).to_le_bytes();
            lock(&bus)(&[FIRST_CHANNEL + 4 * channel, 0, 0, low, high])
        })
    }
}
