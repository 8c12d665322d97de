//! Servos on a PCA9685, a 16-channel PWM chip on I2C.

use std::time::Duration;

use super::motion::{self, Line, Socket, bind_servo};
use super::scale::Range;
use crate::error::Failure;
use crate::hardware::drivers::binder::Binder;
use crate::hardware::drivers::kind::Kind;
use crate::hardware::drivers::motor::Drive;
use crate::hardware::drivers::wired::Ports;
use crate::hardware::pins::claims::Shared;
use crate::hardware::pins::header::Pulses;
use crate::settings::{Invalid, Whole};

pub(crate) static KINDS: &[Kind] = &[Kind {
    name: "pca9685",
    board: None,
    keys: &motion::keys("channel"),
    table: Some(("pca9685", &["bus", "address", "oscillator_mhz"])),
    is_absolute: true,
    bind,
    opener: &motion::OPENER,
}];

const MODE1: u8 = 0x00;
const FIRST_CHANNEL: u8 = 0x06;
const PRESCALE: u8 = 0xFE;
const SLEEP: u8 = 0x10;
const AUTO_INCREMENT: u8 = 0x20;
const FULL_OFF: u16 = 0x1000;

/// 25 MHz / 4096 / (121 + 1) is 50.03 Hz.
const DIVIDER: u8 = 121;

struct Channel {
    bus: u8,
    address: u8,
    channel: u8,
    count_us: f64,
}

fn bind(binder: &mut Binder) -> Result<Drive, Invalid> {
    let chip = binder.config.table("pca9685")?;
    let Whole(bus) = chip.get("bus")?.unwrap_or(Whole(1u8));
    let Whole(address) = chip.get("address")?.unwrap_or(Whole(0x40u8));
    Invalid::unless_within(&chip.key("address"), address.into(), 64.0, 127.0)?;
    binder.claims.i2c(bus, address, &chip, Some(Shared::ServoChip))?;
    let count_us = (f64::from(DIVIDER) + 1.0) / chip.number("oscillator_mhz", 25.0, [22.0, 29.0])?;
    let channel = binder.channel("PCA9685 channel", 16)?;
    let line = Box::new(Channel { bus, address, channel, count_us });
    bind_servo(binder, Socket::Channel(channel), Range::any(count_us), Some(line))
}

impl Line for Channel {
    /// Each channel sets the chip up. That does no harm, as all are opened before any gives a pulse.
    fn open(&self, ports: &Ports) -> Result<Pulses, Failure> {
        let mut write = ports.header.i2c(self.bus, self.address)?;
        let register = FIRST_CHANNEL + 4 * self.channel;
        // The prescaler takes a value only in sleep, and the oscillator needs 500 µs to start.
        write(&[MODE1, SLEEP | AUTO_INCREMENT])?;
        write(&[PRESCALE, DIVIDER])?;
        write(&[MODE1, AUTO_INCREMENT])?;
        ports.clock.pause(Duration::from_millis(1), &|| false);
        let count_us = self.count_us;
        Ok(Box::new(move |width_us| {
            let [low, high] = width_us.map_or(FULL_OFF, |us| (us / count_us).round() as u16).to_le_bytes();
            write(&[register, 0, 0, low, high])
        }))
    }
}
