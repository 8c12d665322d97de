//! The Pi's header: its pins and buses, and which setting has claimed each.

pub(crate) mod claims;
pub(crate) mod header;
pub(crate) mod pwm_route;
