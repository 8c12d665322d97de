//! What a robot runs on: this computer's devices, or a simulation of them.

pub(crate) mod blueprint;
pub(crate) mod computer;
pub(crate) mod power;
pub(crate) mod probes;
pub(crate) mod simulated;
pub(crate) mod simulation;
pub(crate) mod step_effects;
pub(crate) mod system;
