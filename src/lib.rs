//! cubebot controls Rubik's cube robots: it scans the cube, solves it, and drives the motors.
//!
//! The library offers the cube model and the solvers. Everything about hardware is reached through
//! the `cubebot` program and its HTTP API.

pub mod cli;
pub mod cube;
pub mod solve;

mod config;
mod daemon;
mod failure;
mod files;
mod hardware;
mod pipeline;
mod robot;
mod settings;
mod setup;
mod sim;
#[cfg(test)]
mod testing;
mod vision;
mod web;
