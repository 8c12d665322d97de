//! What is amiss but keeps nothing from running: at most one warning about each topic.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::error::printable;
use crate::sync::lock;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    Access,
    Config,
    Display,
    EditByHand,
    Jog,
    Power,
    Records,
    Space,
    StuckWorker,
}

#[derive(Default)]
pub(crate) struct Warnings(Mutex<BTreeMap<Topic, String>>);

impl Warnings {
    /// Sets or clears one. It is logged when it is new.
    pub fn set(&self, topic: Topic, warning: Option<String>) {
        let Some(warning) = warning else { return drop(lock(&self.0).remove(&topic)) };
        if lock(&self.0).insert(topic, warning.clone()).as_ref() != Some(&warning) {
            tracing::warn!("{}", printable(&warning));
        }
    }

    pub fn all(&self) -> Vec<String> {
        lock(&self.0).values().cloned().collect()
    }
}
