//! The Pi's header: GPIO, PWM, I2C and SPI through rppal. Pins have their BCM numbers.

use std::fmt::Display;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use rppal::gpio::{self, Gpio, InputPin, Trigger};
use rppal::i2c::I2c;
use rppal::pwm::Pwm;
use rppal::spi::{self, Spi};

use super::pwm_route::Route;
use crate::error::{Code, Failure};
use crate::sync::lock;

/// The frame of a hobby servo's signal.
pub(crate) const SERVO_PERIOD: Duration = Duration::from_millis(20);

/// Sets a pin high or low.
pub(crate) type Output = Box<dyn FnMut(bool) + Send>;
/// Sets a pulse width in microseconds, or ends the pulses.
pub(crate) type Pulses = Box<dyn FnMut(Option<f64>) -> Result<(), Failure> + Send>;
/// Writes bytes to one I2C or SPI device.
pub(crate) type Bus = Box<dyn FnMut(&[u8]) -> Result<(), Failure> + Send>;

/// The level of an input that nothing drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pull {
    Up,
    Down,
}

pub(crate) trait Input: Send {
    fn is_high(&mut self) -> bool;
    /// Waits for the level to change, and gives the new one.
    fn edge(&mut self, timeout: Duration) -> Result<Option<bool>, Failure>;
}

/// The real header, or a simulated one.
pub(crate) trait Header: Send + Sync {
    fn output(&self, pin: u8, high: bool) -> Result<Output, Failure>;
    fn input(&self, pin: u8, pull: Pull) -> Result<Box<dyn Input>, Failure>;
    /// A servo's signal from the PWM hardware.
    fn pwm(&self, pin: u8) -> Result<Pulses, Failure>;
    /// Pulses that a thread times, on any pin. The pin is low when they end.
    fn soft_pwm(&self, pin: u8, period: Duration) -> Result<Pulses, Failure>;
    /// The first SPI bus, with chip select 0 or 1.
    fn spi(&self, select: u8) -> Result<Bus, Failure>;
    fn i2c(&self, bus: u8, address: u8) -> Result<Bus, Failure>;
}

/// Opens nothing until a pin is asked for.
#[derive(Default)]
pub(crate) struct Pi {
    claim: Mutex<Option<UnixDatagram>>,
}

fn failure(what: impl Display, cause: impl Display, remedy: &str) -> Failure {
    Failure::new(Code::Gpio, format!("cannot use {what}: {cause}; {remedy}"))
}

fn gpio_failure(pin: u8, error: gpio::Error) -> Failure {
    let what = format!("GPIO {pin}");
    match error {
        gpio::Error::UnknownModel => failure(
            what,
            "this computer is no Raspberry Pi that cubebot knows",
            "take [button], [light] and other pins out of the config, and use `cubebot start` or the page",
        ),
        gpio::Error::PermissionDenied(_) => failure(what, error, "add this user to the `gpio` group"),
        _ => failure(what, error, "check the pin's number, and that no other program or overlay uses it"),
    }
}

impl Pi {
    /// rppal lets any number of processes drive one pin. An abstract socket is a machine-wide lock
    /// that needs no file and dies with its holder.
    fn claim(&self) -> Result<(), Failure> {
        let mut claim = lock(&self.claim);
        if claim.is_none() {
            let socket =
                SocketAddr::from_abstract_name("cubebot-header").and_then(|name| UnixDatagram::bind_addr(&name));
            let remedy = "another cubebot has them; stop it first, say with `sudo systemctl stop cubebot`";
            *claim = Some(socket.map_err(|error| failure("the Pi's pins", error, remedy))?);
        }
        Ok(())
    }

    fn pin(&self, pin: u8) -> Result<gpio::Pin, Failure> {
        let gpio = Gpio::new().map_err(|error| gpio_failure(pin, error))?;
        self.claim()?;
        gpio.get(pin).map_err(|error| gpio_failure(pin, error))
    }
}

impl Header for Pi {
    fn output(&self, pin: u8, high: bool) -> Result<Output, Failure> {
        let pin = self.pin(pin)?;
        let mut pin = if high { pin.into_output_high() } else { pin.into_output_low() };
        // The last level is a safe one, and a floating enable pin would turn a driver on.
        pin.set_reset_on_drop(false);
        Ok(Box::new(move |high| pin.write(high.into())))
    }

    fn input(&self, pin: u8, pull: Pull) -> Result<Box<dyn Input>, Failure> {
        let pin =
            if pull == Pull::Up { self.pin(pin)?.into_input_pullup() } else { self.pin(pin)?.into_input_pulldown() };
        Ok(Box::new(PiInput { pin, watching: false }))
    }

    fn pwm(&self, pin: u8) -> Result<Pulses, Failure> {
        let remedy = "add `dtoverlay=pwm-2chan` to /boot/firmware/config.txt and reboot";
        let fail =
            move |cause: &dyn Display| failure(format!("PWM on GPIO {pin}"), cause, remedy).with("system", "pwm");
        let route = Route::to(pin, Path::new("/sys/class/pwm")).ok_or_else(|| fail(&"the header has no PWM chip"))?;
        // The overlay may have led the channel to its other pin, where a lamp may be, and no call would tell.
        if let Some((twin, function)) = route.twin
            && let Ok(twin) = self.pin(twin)
            && twin.mode() == function
        {
            twin.into_input_pulldown().set_reset_on_drop(false);
        }
        self.pin(pin)?.into_io(route.function).set_reset_on_drop(false);
        let pwm = Pwm::with_pwmchip(route.chip, route.channel).map_err(|error| fail(&error))?;
        pwm.set_period(SERVO_PERIOD).map_err(|error| fail(&error))?;
        let mut enabled = false;
        Ok(Box::new(move |width_us| {
            let done = match width_us {
                Some(us) => pwm.set_pulse_width(Duration::from_secs_f64(us / 1e6)),
                None => pwm.disable(),
            };
            let start = !std::mem::replace(&mut enabled, width_us.is_some()) && enabled;
            done.and_then(|()| if start { pwm.enable() } else { Ok(()) }).map_err(|error| fail(&error))
        }))
    }

    fn soft_pwm(&self, number: u8, period: Duration) -> Result<Pulses, Failure> {
        let mut pin = self.pin(number)?.into_output_low();
        pin.set_reset_on_drop(false);
        Ok(Box::new(move |width_us| {
            let done = match width_us {
                Some(us) => pin.set_pwm(period, Duration::from_secs_f64(us / 1e6)),
                None => pin.clear_pwm().map(|()| pin.set_low()),
            };
            done.map_err(|error| gpio_failure(number, error))
        }))
    }

    fn spi(&self, select: u8) -> Result<Bus, Failure> {
        /// The most that the kernel's driver takes at once.
        const CHUNK: usize = 4096;
        /// What CUBOTino's displays get.
        const HZ: u32 = 10_000_000;
        let remedy = "turn SPI on with raspi-config, and add this user to the `spi` group";
        let fail = move |error| failure("SPI bus 0", error, remedy).with("system", "spi");
        let select = if select == 0 { spi::SlaveSelect::Ss0 } else { spi::SlaveSelect::Ss1 };
        let mut spi = Spi::new(spi::Bus::Spi0, select, HZ, spi::Mode::Mode0).map_err(fail)?;
        Ok(Box::new(move |bytes| bytes.chunks(CHUNK).try_for_each(|chunk| spi.write(chunk).map(drop).map_err(fail))))
    }

    fn i2c(&self, bus: u8, address: u8) -> Result<Bus, Failure> {
        let what = format!("address {address:#04x} on I2C bus {bus}");
        let remedy = "turn I2C on with raspi-config, and add this user to the `i2c` group";
        let opened = I2c::with_bus(bus).and_then(|mut i2c| i2c.set_slave_address(address.into()).map(|()| i2c));
        let mut i2c = opened.map_err(|error| failure(&what, error, remedy).with("system", "i2c"))?;
        self.claim()?;
        let remedy = "check the chip's wiring, and its `address` in the config";
        Ok(Box::new(move |bytes| i2c.write(bytes).map(drop).map_err(|error| failure(&what, error, remedy))))
    }
}

struct PiInput {
    pin: InputPin,
    watching: bool,
}

impl Input for PiInput {
    fn is_high(&mut self) -> bool {
        self.pin.is_high()
    }

    fn edge(&mut self, timeout: Duration) -> Result<Option<bool>, Failure> {
        let number = self.pin.pin();
        if !self.watching {
            self.pin.set_interrupt(Trigger::Both, None).map_err(|error| gpio_failure(number, error))?;
            self.watching = true;
        }
        match self.pin.poll_interrupt(false, Some(timeout)) {
            Err(gpio::Error::Io(error)) if error.kind() == std::io::ErrorKind::Interrupted => Ok(None),
            Err(error) => Err(gpio_failure(number, error)),
            Ok(event) => Ok(event.map(|event| event.trigger == Trigger::RisingEdge)),
        }
    }
}
