//! Servos on the Pi's own pins: from its PWM hardware, or timed by a thread on any pin.

use super::motion::{self, Line, Socket, bind_servo};
use super::scale::Range;
use crate::error::Failure;
use crate::hardware::drivers::binder::Binder;
use crate::hardware::drivers::kind::Kind;
use crate::hardware::drivers::motor::Drive;
use crate::hardware::drivers::wired::Ports;
use crate::hardware::pins::header::{Pulses, SERVO_PERIOD};
use crate::settings::Invalid;

pub(crate) static KINDS: &[Kind] = &[on_pin("pwm", bind_hardware), on_pin("gpio-servo", |binder| bind(binder, false))];

const KEYS: &[&str] = &motion::keys("pin");

const fn on_pin(name: &'static str, bind: fn(&mut Binder) -> Result<Drive, Invalid>) -> Kind {
    Kind { name, board: None, keys: KEYS, table: None, is_absolute: true, bind, opener: &motion::OPENER }
}

struct Pin {
    number: u8,
    by_hardware: bool,
}

fn pin_of(binder: &Binder) -> Result<Option<u8>, Invalid> {
    Ok(binder.whole("pin")?.or(binder.joint.usual_motor.pin))
}

fn bind(binder: &mut Binder, by_hardware: bool) -> Result<Drive, Invalid> {
    let number = binder.claim_pin("pin", pin_of(binder)?, None)?;
    bind_servo(binder, Socket::Pin(number), Range::any(0.0), Some(Box::new(Pin { number, by_hardware })))
}

fn bind_hardware(binder: &mut Binder) -> Result<Drive, Invalid> {
    let drive = bind(binder, true)?;
    let pin = pin_of(binder)?.unwrap_or_default();
    if ![12, 13, 18, 19].contains(&pin) {
        let remedy = "for another pin, set `driver = \"gpio-servo\"`";
        return binder
            .keys
            .refuse("pin", format!("is {pin}, but only GPIO 12, 13, 18 and 19 have hardware PWM; {remedy}"));
    }
    let sharing = ["12 and 18", "13 and 19"][usize::from(pin % 2)];
    binder.claim("pin", format!("the PWM channel of GPIO {sharing}")).map(|()| drive)
}

impl Line for Pin {
    fn open(&self, ports: &Ports) -> Result<Pulses, Failure> {
        if self.by_hardware { ports.header.pwm(self.number) } else { ports.header.soft_pwm(self.number, SERVO_PERIOD) }
    }
}
