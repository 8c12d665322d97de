//! Hobby servos, on every source of pulses.

pub(crate) mod maestro;
pub(crate) mod motion;
pub(crate) mod pca9685;
pub(crate) mod pwm;
pub(crate) mod scale;
