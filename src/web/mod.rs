//! The HTTP API and the page. They only watch and ask: nothing here can hold up a run.

mod router;
mod routes;
mod server;
#[cfg(test)]
mod soak;

pub(crate) use server::connections::{listen, serve};
