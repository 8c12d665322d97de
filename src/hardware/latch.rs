//! The stop: a latch outside every queue, which keeps its first cause.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::lock;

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
