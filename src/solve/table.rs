//! The one kind of pruning table: for each state near a goal, the turns that lead there and what
//! the rest of the way costs.
//!
//! A table holds every such turn whose rest costs at most its `reach`, so a turn that is missing
//! costs more. It is a hash table with one cache line to a bucket. Keys are kept as 16-bit tags:
//! a look-up may find a turn too many, which costs the search a node, but never one too few.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::{Advice, Mmap, MmapMut};

use super::model::Ticks;
use super::simd::{matching, prefetch};
use super::turns::{Turn, set_bits};

/// An entry is a tag, a turn and a cost, from the top bit down; 0 is none. Buckets fill from the
/// front, and spill into the next.
type Bucket = [u32; SLOTS];

pub(super) const SLOTS: usize = 16;
pub(super) const BUCKET_BYTES: usize = size_of::<Bucket>();
const COST_BITS: u32 = 11;
pub(super) const MAX_REACH: Ticks = (1 << COST_BITS) - 1;
/// Buckets at the end that only take spills, and so the longest spill. At the load that tables are
/// built for, a run of this many full buckets does not occur.
const SPILL: usize = 64;

/// Where the entries of one key are.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    bucket: u32,
    tag: u16,
}

impl Probe {
    #[inline]
    fn new(key: u64, buckets: usize) -> Probe {
        // Odd multipliers: 2^64 over the golden ratio, and one from SplitMix64.
        let mixed = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = (mixed ^ mixed >> 32).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        Probe { bucket: (((hash >> 32) * (buckets - SPILL) as u64) >> 32) as u32, tag: ((hash >> 12) as u16).max(1) }
    }
}

pub(super) struct Table {
    memory: Arc<Mmap>,
    range: Range<usize>,
    pub reach: Ticks,
    pub entries: usize,
}

impl Table {
    /// The table in `range` of `memory`, if that is a possible place for one.
    pub fn within(memory: Arc<Mmap>, range: Range<usize>, reach: Ticks, entries: usize) -> Option<Table> {
        let buckets: &[Bucket] = bytemuck::try_cast_slice(memory.get(range.clone())?).ok()?;
        (buckets.len() > SPILL).then(|| Table { memory, range, reach, entries })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.memory[self.range.clone()]
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { buckets: bytemuck::cast_slice(self.bytes()), reach: self.reach }
    }
}

/// A table as the search's inner loop wants it.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    buckets: &'a [Bucket],
    pub reach: Ticks,
}

impl Reader<'_> {
    /// Starts fetching the entries of `key` from memory.
    #[inline]
    pub fn request(self, key: u64) -> Probe {
        let probe = Probe::new(key, self.buckets.len());
        prefetch(&self.buckets[probe.bucket as usize]);
        probe
    }

    /// Calls `found` with each turn, and the cost of the rest after it.
    #[inline]
    pub fn read(self, probe: Probe, mut found: impl FnMut(Turn, Ticks)) {
        for bucket in &self.buckets[probe.bucket as usize..] {
            for slot in set_bits(matching(bucket, probe.tag)) {
                let entry = bucket[slot % SLOTS];
                found((entry >> COST_BITS & 31) as Turn, entry as Ticks & MAX_REACH);
            }
            if bucket[SLOTS - 1] == 0 {
                break;
            }
        }
    }
}

/// A table that is being filled.
pub(super) struct Draft(MmapMut);

impl Draft {
    pub fn new(buckets: usize) -> io::Result<Draft> {
        let memory = MmapMut::map_anon(buckets.max(2 * SPILL) * BUCKET_BYTES)?;
        // Look-ups are scattered, so huge pages spare most misses of the TLB. Not every kernel has them.
        let _ = memory.advise(Advice::HugePage);
        Ok(Draft(memory))
    }

    pub fn writer(&mut self) -> Writer<'_> {
        let buckets: &mut [Bucket] = bytemuck::cast_slice_mut(&mut self.0);
        // SAFETY: AtomicU32 has the size of u32, the memory is aligned to a page, and the exclusive
        // borrow keeps all other access away for as long as the writer lives.
        Writer(unsafe { std::slice::from_raw_parts(buckets.as_mut_ptr().cast(), buckets.len()) })
    }

    pub fn finish(self, reach: Ticks) -> io::Result<Table> {
        let entries = bytemuck::cast_slice::<u8, u32>(&self.0).iter().filter(|&&entry| entry != 0).count();
        Ok(Table { range: 0..self.0.len(), memory: Arc::new(self.0.make_read_only()?), reach, entries })
    }
}

/// Lets many threads fill a draft.
#[derive(Clone, Copy)]
pub(super) struct Writer<'a>(&'a [[AtomicU32; SLOTS]]);

impl Writer<'_> {
    /// Starts fetching the place of `key` from memory.
    #[inline]
    pub fn request(self, key: u64) -> Probe {
        let probe = Probe::new(key, self.0.len());
        prefetch(&self.0[probe.bucket as usize]);
        probe
    }

    /// Records `turn`, unless it is known with a cheaper rest.
    #[inline]
    pub fn write(self, probe: Probe, turn: Turn, rest: Ticks) {
        let entry = u32::from(probe.tag) << 16 | (turn as u32) << COST_BITS | rest as u32;
        for slot in self.0[probe.bucket as usize..][..SPILL].as_flattened() {
            let mut held = slot.load(Relaxed);
            if held == 0 {
                match slot.compare_exchange(0, entry, Relaxed, Relaxed) {
                    Ok(_) => return,
                    Err(other) => held = other,
                }
            }
            if held >> COST_BITS == entry >> COST_BITS {
                if entry < held {
                    slot.fetch_min(entry, Relaxed);
                }
                return;
            }
        }
    }
}
