//! The `[board]`, `[pca9685]` and `[motors.NAME]` tables of the config, as people write them.

use serde::Deserialize;

use crate::settings::{Whole, word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum BoardKind {
    #[default]
    Grbl,
    Fluidnc,
    Grblhal,
    Marlin,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BoardSettings {
    #[serde(deserialize_with = "word")]
    pub kind: BoardKind,
    pub port: String,
    pub baud: Whole<u32>,
}

impl Default for BoardSettings {
    fn default() -> BoardSettings {
        BoardSettings { kind: BoardKind::default(), port: "/dev/cubebot-board".to_owned(), baud: Whole(115_200) }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Pca9685Settings {
    pub bus: Whole<u8>,
    pub address: Whole<u8>,
}

impl Default for Pca9685Settings {
    fn default() -> Pca9685Settings {
        Pca9685Settings { bus: Whole(1), address: Whole(0x40) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum DriverKind {
    Board,
    Gpio,
    Pwm,
    Pca9685,
    BoardServo,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Chip {
    A4988,
    /// The default, as its timing is the slowest and so suits all three.
    #[default]
    Drv8825,
    Tmc2209,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Direction {
    #[default]
    Negative,
    Positive,
}

/// A home switch.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Switch {
    /// On the Pi, closing to ground. `None`: the limit input of the motor's axis.
    pub pin: Option<Whole<u8>>,
    pub normally_closed: bool,
    #[serde(deserialize_with = "word")]
    pub toward: Direction,
    /// Where the joint is when the switch trips.
    pub at_deg: f64,
}

fn some_word<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    word(deserializer).map(Some)
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MotorSettings {
    #[serde(deserialize_with = "some_word")]
    pub driver: Option<DriverKind>,
    pub reversed: bool,
    pub release_when_idle: Option<bool>,
    pub steps_per_degree: Option<f64>,
    pub home: Option<Switch>,
    pub axis: Option<String>,
    pub step_pin: Option<Whole<u8>>,
    pub dir_pin: Option<Whole<u8>>,
    pub enable_pin: Option<Whole<u8>>,
    #[serde(deserialize_with = "some_word")]
    pub chip: Option<Chip>,
    pub pin: Option<Whole<u8>>,
    pub channel: Option<Whole<u8>>,
    pub rest_pulse_us: Option<f64>,
    pub us_per_degree: Option<f64>,
    pub pulse_limits_us: Option<[f64; 2]>,
}

impl MotorSettings {
    /// The first key that is set although `driver` has no use for it.
    pub(super) fn foreign_key(&self, driver: DriverKind) -> Option<&'static str> {
        use DriverKind::*;
        let (steppers, servos): (&[_], &[_]) = (&[Board, Gpio], &[Pwm, Pca9685, BoardServo]);
        let keys: [(&str, bool, &[DriverKind]); 12] = [
            ("steps_per_degree", self.steps_per_degree.is_some(), steppers),
            ("home", self.home.is_some(), steppers),
            ("axis", self.axis.is_some(), &[Board]),
            ("step_pin", self.step_pin.is_some(), &[Gpio]),
            ("dir_pin", self.dir_pin.is_some(), &[Gpio]),
            ("enable_pin", self.enable_pin.is_some(), &[Gpio]),
            ("chip", self.chip.is_some(), &[Gpio]),
            ("pin", self.pin.is_some(), &[Pwm]),
            ("channel", self.channel.is_some(), &[Pca9685, BoardServo]),
            ("rest_pulse_us", self.rest_pulse_us.is_some(), servos),
            ("us_per_degree", self.us_per_degree.is_some(), servos),
            ("pulse_limits_us", self.pulse_limits_us.is_some(), servos),
        ];
        keys.into_iter().find(|(_, set, users)| *set && !users.contains(&driver)).map(|(key, ..)| key)
    }
}
