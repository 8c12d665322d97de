//! The routes under `/api/`, one subject a file.

pub(super) mod camera;
pub(super) mod commands;
pub(super) mod config;
pub(super) mod demo;
pub(super) mod race;
pub(super) mod read;
pub(super) mod runs;
pub(super) mod setup;
pub(super) mod status;
pub(super) mod tutor;
pub(super) mod visitors;
