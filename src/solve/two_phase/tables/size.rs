//! Chooses how much memory the tables take when no size is configured.

use std::ops::RangeInclusive;

/// The sizes of table that can be asked for. Beyond a gigabyte, phase 1 has little left to store.
pub(crate) const MEMORY_MB: RangeInclusive<u32> = 8..=1024;

/// The most that is taken unasked, which keeps a search within 400 MB.
const DEFAULT_AT_MOST_MB: u32 = 368;

/// At most a quarter of the memory. Below the most, it is a power of two so that a small change in
/// what the kernel reports does not outdate the tables.
pub(in crate::solve) fn default_mb(memory_bytes: u64) -> u32 {
    let quarter_mb = (memory_bytes >> 22).clamp(u64::from(*MEMORY_MB.start()), DEFAULT_AT_MOST_MB.into());
    if quarter_mb == u64::from(DEFAULT_AT_MOST_MB) { DEFAULT_AT_MOST_MB } else { 1 << quarter_mb.ilog2() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_memory() {
        let installed_kb = [20_000, 427_000, 930_000, 1_400_000, 1_890_000, 8_000_000];
        assert_eq!(installed_kb.map(|kb| default_mb(kb * 1024)), [8, 64, 128, 256, 368, 368]);
    }
}
