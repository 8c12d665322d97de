//! The config in service.

pub(crate) mod site;
