//! The config file.

pub(crate) mod cubotino;
pub(crate) mod file;
pub(crate) mod positions;
pub(crate) mod presets;
pub(crate) mod web;
