//! A list to which an item can be added conditionally, without a branch.
//!
//! The search keeps about half of what it looks at, so a processor that has to guess is wrong all
//! the time, and each wrong guess throws away reads that were under way.

use std::ops::Deref;

pub(super) struct BranchlessVec<T> {
    /// Those from `len` on are spare room.
    items: Vec<T>,
    len: usize,
}

/// Adds to the list, with the length held in a register until it is dropped.
pub(super) struct Adder<'a, T> {
    items: &'a mut [T],
    len: usize,
    stored_len: &'a mut usize,
}

impl<T: Copy + Default> BranchlessVec<T> {
    pub fn new() -> BranchlessVec<T> {
        BranchlessVec { items: Vec::new(), len: 0 }
    }

    /// Makes room for `most` more items.
    #[inline]
    pub fn adder(&mut self, most: usize) -> Adder<'_, T> {
        if self.items.len() < self.len + most {
            self.items.resize(self.len + most, T::default());
        }
        Adder { items: &mut self.items, len: self.len, stored_len: &mut self.len }
    }

    pub fn push(&mut self, item: T) {
        self.adder(1).add_if(true, item);
    }

    /// Removes the last `most` items, or all if there are fewer, and gives them.
    pub fn take(&mut self, most: usize) -> &[T] {
        let end = self.len;
        self.len = end.saturating_sub(most);
        &self.items[self.len..end]
    }

    pub fn take_all(&mut self) -> &[T] {
        self.take(self.len)
    }
}

impl<T> Deref for BranchlessVec<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> Adder<'_, T> {
    #[inline(always)]
    pub fn add_if(&mut self, condition: bool, item: T) {
        self.items[self.len] = item;
        self.len += usize::from(condition);
    }
}

impl<T> Drop for Adder<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.stored_len = self.len;
    }
}
