//! The pruning tables: what an entry holds, how large the tables are, and how they are built, stored and read.

pub(super) mod build;
pub(super) mod sieve;
pub(super) mod size;
pub(super) mod store;
pub(super) mod table;
pub(super) mod word;
