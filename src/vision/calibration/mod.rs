//! The calibration file: how it is parsed and checked, and how its contents are learned from a scan.

mod file;
pub(super) mod hex;
mod learn;

pub(crate) use file::Calibration;
pub(crate) use file::VERSION;
pub(crate) use learn::learn;
