//! The daemon on simulated robots.
