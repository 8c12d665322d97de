//! The links to motor boards: how each is named in the config, and the lines that it carries.

pub(crate) mod board;
pub(crate) mod line;
pub(crate) mod traffic;
