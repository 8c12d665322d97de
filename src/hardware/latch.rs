//! The stop: a latch outside every queue, which keeps its first cause.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::lock;
use crate::failure::Failure;

#[derive(Clone, Debug, Default)]
pub(crate) struct Latch {
    tripped: Arc<AtomicBool>,
    cause: Arc<Mutex<Option<String>>>,
}

impl Latch {
    /// `cause` continues the words "stopped by".
    pub fn trip(&self, cause: &str) {
        lock(&self.cause).get_or_insert_with(|| cause.to_owned());
        self.tripped.store(true, Ordering::SeqCst);
    }

    pub fn is_tripped(&self) -> bool {
        self.tripped.load(Ordering::SeqCst)
    }

    pub fn cause(&self) -> Option<String> {
        lock(&self.cause).clone()
    }

    /// The stop as a reason for ending early.
    pub fn failure(&self) -> Failure {
        Failure::new("stopped", format!("stopped by {}", self.cause().as_deref().unwrap_or("the end of the program")))
    }

    pub fn clear(&self) {
        let mut cause = lock(&self.cause);
        self.tripped.store(false, Ordering::SeqCst);
        *cause = None;
    }

    /// The bare flag, for cancelling a search.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.tripped.clone()
    }
}
