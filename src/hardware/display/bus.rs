//! The header's pins and buses, in the form that the display crates take.

use std::cell::Cell;
use std::convert::Infallible;
use std::time::Duration;

use embedded_hal::{delay, digital, i2c, spi};

use crate::error::Failure;
use crate::hardware::pins::header::{Bus, Output};

/// The crates drop a bus's error, so it is kept aside.
pub(super) struct Wire<'a> {
    pub bus: Bus,
    pub failure: &'a Cell<Option<Failure>>,
}

impl Wire<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<(), ()> {
        (self.bus)(bytes).map_err(|failure| self.failure.set(Some(failure)))
    }
}

impl spi::ErrorType for Wire<'_> {
    type Error = spi::ErrorKind;
}

impl spi::SpiDevice for Wire<'_> {
    fn transaction(&mut self, operations: &mut [spi::Operation<u8>]) -> Result<(), spi::ErrorKind> {
        operations.iter().try_for_each(|operation| match operation {
            spi::Operation::Write(bytes) => self.write(bytes).or(Err(spi::ErrorKind::Other)),
            _ => Err(spi::ErrorKind::Other),
        })
    }
}

impl i2c::ErrorType for Wire<'_> {
    type Error = i2c::ErrorKind;
}

impl i2c::I2c for Wire<'_> {
    fn transaction(&mut self, _address: u8, operations: &mut [i2c::Operation]) -> Result<(), i2c::ErrorKind> {
        operations.iter().try_for_each(|operation| match operation {
            i2c::Operation::Write(bytes) => self.write(bytes).or(Err(i2c::ErrorKind::Other)),
            i2c::Operation::Read(_) => Err(i2c::ErrorKind::Other),
        })
    }
}

pub(super) struct Pin(pub Output);

impl digital::ErrorType for Pin {
    type Error = Infallible;
}

impl digital::OutputPin for Pin {
    fn set_low(&mut self) -> Result<(), Infallible> {
        (self.0)(false);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        (self.0)(true);
        Ok(())
    }
}

pub(super) struct Sleep;

impl delay::DelayNs for Sleep {
    fn delay_ns(&mut self, ns: u32) {
        std::thread::sleep(Duration::from_nanos(ns.into()));
    }
}
