//! Finds short solutions with a two-phase search.
//!
//! ```
//! use cubebot::cube::{Cube, parse_moves};
//! use cubebot::solve::{Limits, Solver};
//!
//! let cube = Cube::SOLVED.after(&parse_moves("R U2 F' L D B2")?);
//! let solution = Solver::new().solve(&cube, &Limits::new());
//! assert!(cube.after(solution.moves()).is_solved());
//! assert_eq!(solution.to_string(), "B2 D' L' F U2 R'");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Inside cubebot the same search minimises a robot's milliseconds; counting face turns is one cost
//! model among others. `docs/solver.md` explains the design.

mod build;
mod context;
mod coset;
mod costs;
mod engine;
mod limits;
mod memory;
mod methods;
mod model;
mod perm;
mod pile;
mod price;
mod round;
pub(crate) mod scramble;
mod search;
mod simd;
mod solver;
mod space;
mod stack;
mod store;
mod symmetry;
mod table;
mod tail;
#[cfg(test)]
mod tests;
mod turns;
mod view;
mod walk;
mod workers;

pub use limits::{Limits, Solution};
pub use solver::Solver;

pub(crate) use costs::{Costs, StepCost};
pub(crate) use engine::{Engine, TableOptions};
pub(crate) use memory::MEMORY_MB;
pub(crate) use methods::{Hint, Method, Options, Pair, Stage, hint, length, solve_in_stages};
pub(crate) use workers::{MAX_THREADS, all_cores};
