//! Draws what a scan was read as, for a person to check.

pub(super) mod canvas;
mod scan;

pub(crate) use scan::draw;
