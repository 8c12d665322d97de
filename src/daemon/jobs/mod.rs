//! The controller's jobs that are more than one run of the `run` module.

pub(crate) mod first_checks;
pub(crate) mod runs;
