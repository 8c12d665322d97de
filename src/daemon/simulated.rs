//! Builds a simulated robot as a config describes it, and plugs the real drivers into it.

use std::thread;
use std::time::Duration;

use crate::config::Config;
use crate::failure::Failure;
use crate::hardware::camera::{Controls, Source, Stream};
use crate::hardware::motors::{BoardKind, Chip, Direction, Drive, Group, Motor};
use crate::hardware::pins::{Bus, Header, Input, Output, Pulses};
use crate::robot::{Joint, Kind};
use crate::sim::{self, Actuator, Blueprint, Firmware, HomeSwitch, Part, ServoLine, Shape, Shared};

/// How far a turntable or wrist can go past the most that is asked of it.
const END_STOP_DEG: f64 = 3.0;

pub(super) fn blueprint(config: &Config, time_scale: f64) -> Blueprint {
    let wiring = &config.wiring;
    Blueprint {
        shape: match config.robot.mechanism {
            Kind::Turntable => Shape::Turntable,
            Kind::Cubotino => Shape::Cubotino,
            Kind::TwoGrippers => Shape::TwoGrippers,
            Kind::FourGrippers => Shape::FourGrippers,
        },
        parts: wiring.joints.iter().zip(&wiring.motors).map(|(joint, motor)| part(joint, motor)).collect(),
        firmware: wiring.of(Group::Board).next().map(|_| match wiring.board.kind {
            BoardKind::Grbl => Firmware::Grbl,
            BoardKind::Fluidnc => Firmware::FluidNc,
            BoardKind::Grblhal => Firmware::GrblHal,
            BoardKind::Marlin => Firmware::Marlin,
        }),
        fps: config.camera.fps.0,
        camera_quarters: 0,
        camera_mirrored: false,
        time_scale,
    }
}

fn part(joint: &Joint, motor: &Motor) -> Part {
    let steps_per_degree = motor.steps_per_degree * motor.sign;
    let servo = |line, rest_us, us_per_degree| Actuator::Servo { line, rest_us, us_per_degree };
    let end_stops = joint.reach_deg().map(|[least, most]| [least - END_STOP_DEG, most + END_STOP_DEG]);
    Part {
        name: joint.name.clone(),
        travel_deg: if joint.turns_cube() { end_stops } else { joint.travel_deg },
        marks_deg: joint.positions_deg.iter().copied().collect(),
        speed_deg_s: joint.speed_deg_s,
        acceleration_deg_s2: joint.acceleration_deg_s2,
        actuator: match motor.drive {
            Drive::Board { axis } => Actuator::Axis { axis, steps_per_degree },
            Drive::Gpio { step, dir, enable, chip } => {
                let nanoseconds = match chip {
                    Chip::A4988 => 1_000,
                    Chip::Drv8825 => 1_900,
                    Chip::Tmc2209 => 100,
                };
                Actuator::Pins {
                    step,
                    dir,
                    enable,
                    steps_per_degree,
                    shortest_pulse: Duration::from_nanos(nanoseconds),
                }
            }
            Drive::Pwm { pin, scale } => servo(ServoLine::Pwm(pin), scale.rest_us, scale.us_per_degree),
            Drive::Pca9685 { channel, scale } => servo(ServoLine::Pca9685(channel), scale.rest_us, scale.us_per_degree),
            Drive::BoardServo { channel, scale } => {
                servo(ServoLine::Board(channel), scale.rest_us, scale.us_per_degree)
            }
        },
        switch: motor.switch.map(|switch| HomeSwitch {
            pin: switch.pin.map(|pin| pin.0),
            normally_closed: switch.normally_closed,
            at_deg: switch.at_deg,
            toward: if switch.toward == Direction::Positive { 1.0 } else { -1.0 },
        }),
    }
}

/// Panics when a test has asked for that, as a bug in a worker would.
fn maybe_panic(world: &Shared) {
    let asked = std::mem::take(&mut world.lock().panic_next);
    assert!(!asked, "a simulated bug");
}

impl Header for Shared {
    fn output(&self, pin: u8, high: bool) -> Result<Output, Failure> {
        let world = self.clone();
        world.lock().set_level(pin, high);
        Ok(Box::new(move |high| {
            maybe_panic(&world);
            world.lock().set_level(pin, high);
        }))
    }

    fn input(&self, pin: u8) -> Result<Box<dyn Input>, Failure> {
        Ok(Box::new(SimulatedInput { world: self.clone(), pin, high: self.lock().level(pin) }))
    }

    fn pwm(&self, pin: u8) -> Result<Pulses, Failure> {
        let world = self.clone();
        Ok(Box::new(move |width_us| {
            maybe_panic(&world);
            world.lock().set_pulses(ServoLine::Pwm(pin), width_us);
            Ok(())
        }))
    }

    fn i2c(&self, _bus: u8, _address: u8) -> Result<Bus, Failure> {
        let world = self.clone();
        Ok(Box::new(move |bytes| {
            maybe_panic(&world);
            world.lock().write_pca9685(bytes);
            Ok(())
        }))
    }
}

struct SimulatedInput {
    world: Shared,
    pin: u8,
    high: bool,
}

impl Input for SimulatedInput {
    fn is_high(&mut self) -> bool {
        self.world.lock().level(self.pin)
    }

    fn edge(&mut self, timeout: Duration) -> Result<Option<bool>, Failure> {
        thread::sleep(timeout);
        let high = self.is_high();
        Ok((std::mem::replace(&mut self.high, high) != high).then_some(high))
    }
}

pub(super) struct SimulatedCamera(pub Shared);

impl Source for SimulatedCamera {
    fn open(&mut self, controls: Controls) -> Result<Stream, Failure> {
        maybe_panic(&self.0);
        let frames = sim::film(&self.0, controls.exposure_factor.unwrap_or(1.0));
        let frames =
            frames.map_err(|error| Failure::new("camera", format!("the simulated camera is away: {error}")))?;
        Ok(Stream::new("the simulated camera".to_owned(), frames))
    }

    fn is_adjustable(&self) -> bool {
        true
    }
}
