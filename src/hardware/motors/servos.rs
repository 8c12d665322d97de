//! Drives hobby servos on the Pi's hardware PWM and on a PCA9685.
//!
//! A servo races to whatever width it is given, so the width is led along the leg's profile, one
//! signal frame at a time. That makes slow moves, paired moves and a stop on the way possible.

use std::time::Duration;

use super::driver::{Driver, Flow, MotorError, Watch};
use super::pca9685::Pca9685;
use super::wiring::{Drive, Group, ServoScale, Wiring};
use crate::hardware::pins::{Header, Pulses, SERVO_PERIOD};
use crate::robot::{Joint, Leg};

/// For a slack servo to take up its position again.
pub(super) const ENGAGING: Duration = Duration::from_millis(200);

struct Servo {
    joint: usize,
    pulses: Pulses,
    scale: ServoScale,
    release_when_idle: bool,
    powered: bool,
}

pub(super) struct Servos {
    servos: Vec<Servo>,
    joints: Vec<Joint>,
    time_scale: f64,
}

impl Servos {
    /// No pulses go out until the first move.
    pub fn open(wiring: &Wiring, header: &dyn Header, time_scale: f64) -> Result<Servos, MotorError> {
        let mut chip = None;
        let mut servos = Vec::new();
        for motor in wiring.of(Group::Servos) {
            let (mut pulses, scale) = match motor.drive {
                Drive::Pwm { pin, scale } => (header.pwm(pin)?, scale),
                Drive::Pca9685 { channel, scale } => {
                    let open = || Pca9685::new(header.i2c(wiring.pca9685.bus.0, wiring.pca9685.address.0)?);
                    let opened = chip.take().map_or_else(open, Ok)?;
                    (chip.insert(opened).channel(channel), scale)
                }
                _ => continue,
            };
            pulses(None)?;
            servos.push(Servo {
                joint: motor.joint,
                pulses,
                scale,
                release_when_idle: motor.release_when_idle,
                powered: false,
            });
        }
        Ok(Servos { servos, joints: wiring.joints.clone(), time_scale })
    }

    /// Points the servos that `chosen` picks at `position`. Says whether there were any.
    fn point(&mut self, position: &[f64], chosen: impl Fn(&Servo) -> bool) -> Result<bool, MotorError> {
        let mut any = false;
        for servo in self.servos.iter_mut().filter(|servo| chosen(servo)) {
            (servo.pulses)(Some(servo.scale.pulse_us(position[servo.joint])))?;
            (servo.powered, any) = (true, true);
        }
        Ok(any)
    }
}

impl Driver for Servos {
    fn run(&mut self, legs: &[Leg], _: Option<&[Leg]>, watch: &Watch, at: &mut [f64]) -> Result<Flow, MotorError> {
        let time_scale = self.time_scale;
        let pause = |time: Duration| watch.pause(time.div_f64(time_scale));
        if self.point(at, |servo| !servo.powered)? && pause(ENGAGING) == Flow::Stopped {
            return Ok(Flow::Stopped);
        }
        for leg in legs {
            let Some(profile) = leg.profile(&self.joints) else { continue };
            // Frames are counted, not timed: after a delay the servo must not be asked to jump.
            let frames = (profile.seconds() / SERVO_PERIOD.as_secs_f64()).ceil();
            for frame in 1..=frames as u32 {
                at.copy_from_slice(&leg.at(profile.share_at(profile.seconds() * f64::from(frame) / frames)));
                self.point(at, |servo| leg.moves(servo.joint))?;
                if pause(SERVO_PERIOD) == Flow::Stopped {
                    return Ok(Flow::Stopped);
                }
            }
            if pause(Duration::from_secs_f64(leg.settle_ms / 1e3)) == Flow::Stopped {
                return Ok(Flow::Stopped);
            }
        }
        Ok(Flow::Done)
    }

    /// A servo's zero is in its pulse widths, and cannot move.
    fn assume(&mut self, _joint: usize, _position_deg: f64) -> Result<(), MotorError> {
        Ok(())
    }

    fn release(&mut self, all: bool) -> Result<(), MotorError> {
        for servo in self.servos.iter_mut().filter(|servo| all || servo.release_when_idle) {
            (servo.pulses)(None)?;
            servo.powered = false;
        }
        Ok(())
    }
}

impl Drop for Servos {
    fn drop(&mut self) {
        let _ = self.release(true);
    }
}
