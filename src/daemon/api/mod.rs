//! What can be asked of the controller, and what it answers. Programs rely on these types as JSON.

pub(super) mod checks;
pub(super) mod demo;
pub(super) mod jog;
pub(super) mod notice;
pub(super) mod race;
pub(super) mod report;
pub(super) mod request;
pub(super) mod setup;
pub(super) mod state;
pub(super) mod status;
