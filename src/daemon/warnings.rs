//! What is amiss but keeps nothing from running: at most one warning about each topic.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::api::notice::{Notice, Topic};
use crate::error::printable;
use crate::sync::lock;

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

    pub fn all(&self) -> Vec<Notice> {
        lock(&self.0).iter().map(|(&topic, message)| Notice { topic, message: message.clone() }).collect()
    }
}
