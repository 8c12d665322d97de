//! Binds each joint to a motor and its driver, and refuses wiring that cannot work.

use std::collections::BTreeMap;

use super::settings::{BoardKind, BoardSettings, Chip, DriverKind, MotorSettings, Pca9685Settings, Switch};
use crate::robot::{Joint, Kind, Mechanism};
use crate::settings::{Invalid, Whole};

/// The axes in the order of a board's reports and settings.
pub(super) const AXES: &str = "XYZABC";
/// The pulse widths at which Marlin's servo angles are 0 and 180.
pub(super) const MARLIN_PULSES_US: [f64; 2] = [544.0, 2400.0];

/// How a servo's pulse width follows its joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ServoScale {
    pub rest_us: f64,
    /// Negative for a reversed servo.
    pub us_per_degree: f64,
    pub limits_us: [f64; 2],
}

impl ServoScale {
    pub fn pulse_us(&self, position_deg: f64) -> f64 {
        (self.rest_us + position_deg * self.us_per_degree).clamp(self.limits_us[0], self.limits_us[1])
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Drive {
    /// `axis` counts in `AXES`.
    Board {
        axis: usize,
    },
    Gpio {
        step: u8,
        dir: u8,
        enable: Option<u8>,
        chip: Chip,
    },
    Pwm {
        pin: u8,
        scale: ServoScale,
    },
    Pca9685 {
        channel: u8,
        scale: ServoScale,
    },
    BoardServo {
        channel: u8,
        scale: ServoScale,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Motor {
    pub joint: usize,
    pub drive: Drive,
    /// -1 for a reversed motor.
    pub sign: f64,
    pub steps_per_degree: f64,
    pub switch: Option<Switch>,
    pub release_when_idle: bool,
}

/// The drivers; each serves all the motors of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Board,
    Steppers,
    Servos,
}

impl Motor {
    pub fn group(&self) -> Group {
        match self.drive {
            Drive::Board { .. } | Drive::BoardServo { .. } => Group::Board,
            Drive::Gpio { .. } => Group::Steppers,
            Drive::Pwm { .. } | Drive::Pca9685 { .. } => Group::Servos,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Wiring {
    pub board: BoardSettings,
    pub pca9685: Pca9685Settings,
    /// One for each joint, in the mechanism's order.
    pub motors: Vec<Motor>,
    pub joints: Vec<Joint>,
}

/// Pins, axes and channels, each with the key that uses it.
#[derive(Default)]
pub(crate) struct Claims(BTreeMap<String, String>);

impl Claims {
    fn take(&mut self, what: String, key: &str) -> Result<(), Invalid> {
        match self.0.insert(what.clone(), key.to_owned()) {
            // One enable line commonly serves several drivers.
            Some(other) if !(other.ends_with(".enable_pin") && key.ends_with(".enable_pin")) => {
                Err(Invalid::new(key, format!("uses {what}, and so does `{other}`; give one of them another")))
            }
            _ => Ok(()),
        }
    }

    pub fn pin(&mut self, pin: Whole<u8>, key: &str) -> Result<u8, Invalid> {
        if pin.0 > 27 {
            return Err(Invalid::new(key, format!("is {}, but pins go by their GPIO (BCM) numbers, 0 to 27", pin.0)));
        }
        self.take(format!("GPIO {}", pin.0), key).map(|()| pin.0)
    }
}

impl Wiring {
    pub fn new(
        (kind, mechanism): (Kind, &Mechanism),
        board: BoardSettings,
        pca9685: Pca9685Settings,
        settings: &BTreeMap<String, MotorSettings>,
        claims: &mut Claims,
    ) -> Result<Wiring, Invalid> {
        let joints = mechanism.joints().to_vec();
        Invalid::unless_known("motors", settings.keys(), joints.iter().map(|joint| joint.name.as_str()))?;
        Invalid::unless_within("board.baud", board.baud.0.into(), 9_600.0, 4e6)?;
        Invalid::unless_within("pca9685.address", pca9685.address.0.into(), 64.0, 127.0)?;
        let mut motors = Vec::new();
        for (index, joint) in joints.iter().enumerate() {
            let settings = settings.get(&joint.name).cloned().unwrap_or_default();
            motors.push(Binder { index, joint, kind, board: board.kind, settings, claims }.motor()?);
        }
        if pca9685.bus.0 == 1 && motors.iter().any(|motor| matches!(motor.drive, Drive::Pca9685 { .. })) {
            [2, 3].into_iter().try_for_each(|pin| claims.pin(Whole(pin), "pca9685.bus").map(drop))?;
        }
        if let Some([first, second]) =
            mechanism.pairs().into_iter().find(|&[a, b]| motors[a].group() != motors[b].group())
        {
            let reason = format!("must be of the same kind as the {}'s, as the two turn together", joints[first].name);
            return Err(Invalid::new(format!("motors.{}.driver", joints[second].name), reason));
        }
        Ok(Wiring { board, pca9685, motors, joints })
    }

    pub fn of(&self, group: Group) -> impl Iterator<Item = &Motor> {
        self.motors.iter().filter(move |motor| motor.group() == group)
    }

    /// Whether one driver moves every joint, so that any of them can move together.
    pub fn is_one_driver(&self) -> bool {
        self.motors.windows(2).all(|pair| pair[0].group() == pair[1].group())
    }
}

/// Makes one joint's motor from its table.
struct Binder<'a> {
    index: usize,
    joint: &'a Joint,
    kind: Kind,
    board: BoardKind,
    settings: MotorSettings,
    claims: &'a mut Claims,
}

impl Binder<'_> {
    fn key(&self, name: &str) -> String {
        format!("motors.{}.{name}", self.joint.name)
    }

    fn refuse<T>(&self, name: &str, reason: impl Into<String>) -> Result<T, Invalid> {
        Err(Invalid::new(self.key(name), reason))
    }

    fn sign(&self) -> f64 {
        if self.settings.reversed { -1.0 } else { 1.0 }
    }

    fn motor(mut self) -> Result<Motor, Invalid> {
        let driver = self.settings.driver.unwrap_or(match self.kind {
            Kind::Turntable => DriverKind::Board,
            Kind::Cubotino => DriverKind::Pwm,
            Kind::TwoGrippers | Kind::FourGrippers => DriverKind::Pca9685,
        });
        if let Some(key) = self.settings.foreign_key(driver) {
            return self.refuse(key, "means nothing to this motor's driver; remove it, or change `driver`");
        }
        let steps_per_degree = self.settings.steps_per_degree.unwrap_or(10.0);
        let drive = match driver {
            DriverKind::Board => self.on_board(steps_per_degree)?,
            DriverKind::Gpio => self.on_gpio(steps_per_degree)?,
            DriverKind::Pwm => Drive::Pwm { pin: self.pwm_pin()?, scale: self.scale([500.0, 2500.0])? },
            DriverKind::Pca9685 => {
                Drive::Pca9685 { channel: self.channel("PCA9685 channel")?, scale: self.scale([500.0, 2500.0])? }
            }
            DriverKind::BoardServo if self.board == BoardKind::Marlin => {
                Drive::BoardServo { channel: self.channel("board servo")?, scale: self.scale(MARLIN_PULSES_US)? }
            }
            DriverKind::BoardServo => {
                return self
                    .refuse("driver", "needs Marlin, as GRBL cannot make a servo pulse; use \"pwm\" or \"pca9685\"");
            }
        };
        let is_servo = !matches!(driver, DriverKind::Board | DriverKind::Gpio);
        let switch = self.settings.home.map(|switch| self.switch(switch, driver)).transpose()?;
        // A servo or a switch finds its position again, but a slack jaw could drop the cube.
        let may_release = (is_servo || switch.is_some()) && !self.joint.name.ends_with("_jaw");
        let release_when_idle = self.settings.release_when_idle.unwrap_or(may_release);
        Ok(Motor { joint: self.index, drive, sign: self.sign(), steps_per_degree, switch, release_when_idle })
    }

    fn check_rate(&self, steps_per_degree: f64, most: f64, driver: &str) -> Result<(), Invalid> {
        Invalid::unless_within(&self.key("steps_per_degree"), steps_per_degree, 0.5, 1_000.0)?;
        let rate = steps_per_degree * self.joint.speed_deg_s;
        if rate <= most {
            return Ok(());
        }
        let reason = format!(
            "comes to {rate:.0} steps a second at full speed, and {driver} makes at most {most:.0}; use fewer \
             microsteps, or lower `joints.{}.speed_deg_s`",
            self.joint.name
        );
        self.refuse("steps_per_degree", reason)
    }

    fn on_board(&mut self, steps_per_degree: f64) -> Result<Drive, Invalid> {
        // GRBL's own figure for an Uno; the others are what their slowest common boards manage.
        let (name, axes, most) = match self.board {
            BoardKind::Grbl => ("stock GRBL", &AXES[..3], 30e3),
            BoardKind::Marlin => ("Marlin", &AXES[..3], 40e3),
            BoardKind::Fluidnc | BoardKind::Grblhal => ("this board", AXES, 100e3),
        };
        self.check_rate(steps_per_degree, most, name)?;
        let usual = ["turntable", "gripper", "flipper"].iter().position(|name| *name == self.joint.name);
        let axis = match self.settings.axis.as_deref().map(|axis| axis.trim().to_uppercase()) {
            Some(letter) => axes.find(&letter).filter(|_| letter.len() == 1),
            None => usual,
        };
        let Some(axis) = axis else {
            return self.refuse("axis", format!("must be one of the letters {axes}, as {name} has no other axes"));
        };
        self.claims.take(format!("axis {}", &AXES[axis..=axis]), &self.key("axis"))?;
        Ok(Drive::Board { axis })
    }

    fn pin(&mut self, name: &str, pin: Option<Whole<u8>>) -> Result<u8, Invalid> {
        match pin {
            Some(pin) => self.claims.pin(pin, &self.key(name)),
            None => self.refuse(name, "is missing; give the pin's GPIO (BCM) number"),
        }
    }

    fn on_gpio(&mut self, steps_per_degree: f64) -> Result<Drive, Invalid> {
        // A guess at what Linux can time evenly: 50 microseconds between pulses.
        self.check_rate(steps_per_degree, 20e3, "the Pi's GPIO")?;
        Ok(Drive::Gpio {
            step: self.pin("step_pin", self.settings.step_pin)?,
            dir: self.pin("dir_pin", self.settings.dir_pin)?,
            enable: self.settings.enable_pin.map(|pin| self.pin("enable_pin", Some(pin))).transpose()?,
            chip: self.settings.chip.unwrap_or_default(),
        })
    }

    fn pwm_pin(&mut self) -> Result<u8, Invalid> {
        let usual = (self.kind == Kind::Cubotino).then(|| Whole(18 + self.index as u8));
        let pin = self.pin("pin", self.settings.pin.or(usual))?;
        if ![12, 13, 18, 19].contains(&pin) {
            return self.refuse("pin", format!("is {pin}, but only GPIO 12, 13, 18 and 19 have hardware PWM"));
        }
        let channel = ["the PWM channel of GPIO 12 and 18", "the PWM channel of GPIO 13 and 19"][usize::from(pin % 2)];
        self.claims.take(channel.to_owned(), &self.key("pin")).map(|()| pin)
    }

    fn channel(&mut self, what: &str) -> Result<u8, Invalid> {
        let channel = self.settings.channel.map_or(self.index as u8, |channel| channel.0);
        Invalid::unless_within(&self.key("channel"), channel.into(), 0.0, 15.0)?;
        self.claims.take(format!("{what} {channel}"), &self.key("channel")).map(|()| channel)
    }

    fn scale(&self, widest_us: [f64; 2]) -> Result<ServoScale, Invalid> {
        let Some(reach_deg) = self.joint.reach_deg() else {
            return self
                .refuse("driver", "is a servo, which cannot turn without end; set `robot.turntable_travel_deg`");
        };
        let limits_us @ [least, most] = self.settings.pulse_limits_us.unwrap_or(widest_us);
        Invalid::unless_within(&self.key("pulse_limits_us"), least, widest_us[0], widest_us[1])?;
        Invalid::unless_within(&self.key("pulse_limits_us"), most, least, widest_us[1])?;
        let (rest_us, per_degree) =
            (self.settings.rest_pulse_us.unwrap_or(1500.0), self.settings.us_per_degree.unwrap_or(10.0));
        Invalid::unless_within(&self.key("rest_pulse_us"), rest_us, least, most)?;
        Invalid::unless_within(&self.key("us_per_degree"), per_degree, 0.5, 100.0)?;
        let scale = ServoScale { rest_us, us_per_degree: per_degree * self.sign(), limits_us };
        for position in reach_deg {
            let pulse = rest_us + position * scale.us_per_degree;
            if !(least..=most).contains(&pulse) {
                let reason = format!(
                    "puts {position} degrees at a pulse of {pulse:.0} microseconds, outside `pulse_limits_us` of \
                     {least} to {most}; change it, or `us_per_degree`"
                );
                return self.refuse("rest_pulse_us", reason);
            }
        }
        Ok(scale)
    }

    fn switch(&mut self, switch: Switch, driver: DriverKind) -> Result<Switch, Invalid> {
        if switch.pin.is_some() || driver == DriverKind::Gpio {
            self.pin("home.pin", switch.pin)?;
        }
        let [least, most] = self.joint.travel_deg.unwrap_or([-45.0, 45.0]);
        Invalid::unless_within(&self.key("home.at_deg"), switch.at_deg, least, most).map(|()| switch)
    }
}
