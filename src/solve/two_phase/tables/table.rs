//! The pruning table that both phases use. For each state near a goal it lists the words (first turns) with which
//! the ways to that goal begin, and what each way costs after its first turn.
//!
//! A table holds every way whose rest costs at most its `reach`, so one that is missing costs more.
//! It is a hash table with one cache line to a bucket. Keys are kept as 10-bit tags, and costs are rounded
//! down to 31 levels: a look-up may find a word too many, which costs the search a node, but never one too few.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};
use memmap2::{Advice, Mmap, MmapMut};

use super::word::{WORD_BITS, Word};
use crate::solve::two_phase::cost::model::Ticks;
use crate::solve::two_phase::simd::{matching, prefetch};

/// Slots that fill from the front, and then a note of what has spilled into other buckets. An entry is a
/// tag, a level and a word, from the top bit down; 0 is none.
type Bucket = [u32; SLOTS + 1];

pub(super) const SLOTS: usize = 15;
pub(super) const BUCKET_BYTES: usize = size_of::<Bucket>();
const WORD_MASK: u32 = (1 << WORD_BITS) - 1;
const LEVEL_BITS: u32 = 5;
const LEVEL_MASK: u32 = ((1 << LEVEL_BITS) - 1) << WORD_BITS;
const TAG_MASK: u32 = !(LEVEL_MASK | WORD_MASK);
/// One fewer than an entry can hold, so that a probe can hold one more.
const LEVELS: Ticks = (1 << LEVEL_BITS) - 1;
/// A note has one of so many bits set for each tag that has spilled. Above them it says how many levels
/// there are from the least that has spilled up.
const MARKS: u32 = u32::BITS - LEVEL_BITS;
/// The most buckets that one key spills into. At the load that tables are built for, none needs a quarter.
const SPILLS: u32 = 1024;
/// The same for its whole words.
const LONG_WORDS_SPILLS: u32 = 6;

/// Rounds the costs of one table to its levels.
#[derive(Clone, Copy)]
struct Scale {
    ticks: Ticks,
    /// 2^20 over that, rounded up.
    reciprocal: Ticks,
}

impl Scale {
    fn new(reach: Ticks) -> Scale {
        let ticks = reach / LEVELS + 1;
        Scale { ticks, reciprocal: ((1 << 20) + ticks - 1) / ticks }
    }

    /// The level of `cost`, from -1 for less than nothing up to the last.
    #[inline]
    fn level(self, cost: Ticks) -> Ticks {
        (cost.clamp(-1, LEVELS * self.ticks - 1) * self.reciprocal) >> 20
    }
}

/// Which entries are wanted, and where they are.
#[derive(Clone, Copy, Default)]
pub(in crate::solve) struct Probe {
    bucket: u32,
    /// The least entry that is too dear: the key's tag, then the level. The rest counts the spills so far.
    limit: u32,
}

impl Probe {
    #[inline]
    fn new(key: u64, buckets: usize, too_dear: Ticks) -> Probe {
        // Odd multipliers: 2^64 over the golden ratio, and one from SplitMix64.
        let mixed = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = (mixed ^ mixed >> 32).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let tag = (hash as u32 & TAG_MASK).max(1 << (WORD_BITS + LEVEL_BITS));
        Probe { bucket: (((hash >> 32) * buckets as u64) >> 32) as u32, limit: tag | (too_dear as u32) << WORD_BITS }
    }

    #[inline]
    pub fn bucket(self) -> usize {
        self.bucket as usize
    }

    /// Where entries go that do not fit here. The strides grow, so that full buckets do not form runs.
    #[inline]
    fn next(self, buckets: usize) -> Probe {
        let bucket = self.bucket + (self.limit & WORD_MASK) + 1;
        Probe { bucket: bucket.min(bucket.wrapping_sub(buckets as u32)), limit: self.limit + 1 }
    }

    #[inline]
    fn can_spill(self) -> bool {
        self.limit & WORD_MASK < SPILLS
    }

    /// Its tag's bit in a note.
    #[inline]
    fn mark(self) -> u32 {
        1 << ((((self.limit & TAG_MASK) >> 16) * MARKS) >> 16)
    }
}

pub(in crate::solve) struct Table {
    memory: Arc<Mmap>,
    range: Range<usize>,
    pub summary: Summary,
}

/// What there is to know about a table besides its buckets.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::solve) struct Summary {
    pub entries: u64,
    pub reach: Ticks,
    unused: u32,
}

impl Table {
    /// The table in `range` of `memory`, if that is a possible place for one.
    pub fn within(memory: Arc<Mmap>, range: Range<usize>, summary: Summary) -> Option<Table> {
        let buckets: &[Bucket] = bytemuck::try_cast_slice(memory.get(range.clone())?).ok()?;
        (buckets.len() > SPILLS as usize).then(|| Table { memory, range, summary })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.memory[self.range.clone()]
    }

    pub fn reader(&self) -> Reader<'_> {
        let reach = self.summary.reach;
        Reader { buckets: bytemuck::cast_slice(self.bytes()), reach, scale: Scale::new(reach) }
    }
}

/// A table as the search's inner loop wants it.
#[derive(Clone, Copy)]
pub(in crate::solve) struct Reader<'a> {
    buckets: &'a [Bucket],
    pub reach: Ticks,
    scale: Scale,
}

impl Reader<'_> {
    /// The probe for the words of `key` whose rest costs at most `most`.
    #[inline]
    pub fn probe(self, key: u64, most: Ticks) -> Probe {
        Probe::new(key, self.buckets.len(), self.scale.level(most) + 1)
    }

    /// Starts fetching the entries from memory.
    #[inline]
    pub fn prefetch(self, probe: Probe) {
        if let Some(bucket) = self.buckets.get(probe.bucket as usize) {
            prefetch(bucket);
        }
    }

    /// The slots that `probe` wants in its bucket, as bits; and whether more may be in the next.
    #[inline]
    pub fn slots(self, probe: Probe) -> (u16, bool) {
        let Some(bucket) = self.buckets.get(probe.bucket as usize) else { return (0, false) };
        let first = probe.limit & TAG_MASK;
        let count = probe.limit & LEVEL_MASK;
        let note = bucket[SLOTS];
        let is_cheap_enough = (count >> WORD_BITS) + (note >> MARKS) > LEVELS as u32;
        let slots = matching(bucket, first, count) & ((1 << SLOTS) - 1);
        (slots as u16, (note & probe.mark() != 0) & is_cheap_enough & probe.can_spill())
    }

    /// The probe for the next bucket.
    #[inline]
    pub fn next(self, probe: Probe) -> Probe {
        probe.next(self.buckets.len())
    }

    /// The word in one of those slots, and the least that the way costs after its first turn.
    #[inline]
    pub fn entry(self, probe: Probe, slot: usize) -> (Word, Ticks) {
        self.decode(self.buckets[probe.bucket as usize][slot % (SLOTS + 1)])
    }

    pub fn buckets(self) -> usize {
        self.buckets.len()
    }

    /// All that one of them holds.
    pub fn entries(self, bucket: usize) -> impl Iterator<Item = (Word, Ticks)> {
        self.buckets[bucket][..SLOTS].iter().take_while(|&&entry| entry != 0).map(move |&entry| self.decode(entry))
    }

    /// The least rest of the ways that it had no room for.
    pub fn least_spilled(self, bucket: usize) -> Option<Ticks> {
        let note = self.buckets[bucket][SLOTS];
        (note != 0).then(|| (LEVELS - (note >> MARKS) as Ticks) * self.scale.ticks)
    }

    #[inline]
    fn decode(self, entry: u32) -> (Word, Ticks) {
        (Word::from_code(entry & WORD_MASK), ((entry & LEVEL_MASK) >> WORD_BITS) as Ticks * self.scale.ticks)
    }
}

/// A table that is being filled.
pub(super) struct UnfinishedTable {
    memory: MmapMut,
    reach: Ticks,
}

impl UnfinishedTable {
    pub fn new(buckets: usize, reach: Ticks) -> io::Result<UnfinishedTable> {
        let memory = MmapMut::map_anon(buckets.max(SPILLS as usize + 1) * BUCKET_BYTES)?;
        // Look-ups are scattered, so huge pages spare most misses of the TLB. Not every kernel has them.
        let _ = memory.advise(Advice::HugePage);
        Ok(UnfinishedTable { memory, reach })
    }

    pub fn writer(&mut self) -> Writer<'_> {
        let buckets: &mut [Bucket] = bytemuck::cast_slice_mut(&mut self.memory);
        // SAFETY: AtomicU32 has the size of u32, the memory is aligned to a page, and the exclusive
        // borrow keeps all other access away for as long as the writer lives.
        let buckets = unsafe { std::slice::from_raw_parts(buckets.as_mut_ptr().cast(), buckets.len()) };
        Writer { buckets, scale: Scale::new(self.reach) }
    }

    pub fn finish(self) -> io::Result<Table> {
        let entries = bytemuck::cast_slice::<u8, Bucket>(&self.memory).iter().flat_map(|bucket| &bucket[..SLOTS]);
        let entries = entries.filter(|&&entry| entry != 0).count();
        let summary = Summary { entries: entries as u64, reach: self.reach, unused: 0 };
        Ok(Table { range: 0..self.memory.len(), memory: Arc::new(self.memory.make_read_only()?), summary })
    }
}

/// Lets many threads fill an unfinished table.
#[derive(Clone, Copy)]
pub(super) struct Writer<'a> {
    buckets: &'a [[AtomicU32; SLOTS + 1]],
    scale: Scale,
}

impl Writer<'_> {
    #[inline]
    pub fn probe(self, key: u64) -> Probe {
        Probe::new(key, self.buckets.len(), 0)
    }

    /// Starts fetching the entries from memory.
    #[inline]
    pub fn prefetch(self, probe: Probe) {
        prefetch(&self.buckets[probe.bucket as usize]);
    }

    /// Records `word`, unless it is known with a cheaper rest. What is written first is found soonest.
    ///
    /// States near the goal have thousands of words. Once a key has spilled a few times, it gets only their
    /// first blocks, of which there are 45 at most.
    #[inline]
    pub fn write(self, probe: Probe, word: Word, rest: Ticks) {
        let level = self.scale.level(rest) as u32;
        if !self.put(probe, word, level, LONG_WORDS_SPILLS) {
            self.put(probe, word.first_block(), level, SPILLS);
        }
    }

    #[inline]
    fn put(self, mut probe: Probe, word: Word, level: u32, spills: u32) -> bool {
        let entry = probe.limit | level << WORD_BITS | word.code();
        for _ in 0..spills {
            let [slots @ .., note] = &self.buckets[probe.bucket as usize];
            if slots.iter().any(|slot| try_insert(slot, entry)) {
                return true;
            }
            let levels = |note: u32| (note >> MARKS).max(LEVELS as u32 - level);
            let noted = |note: u32| (levels(note) << MARKS) | (note % (1 << MARKS)) | probe.mark();
            let _ = note.fetch_update(Relaxed, Relaxed, |note| Some(noted(note)).filter(|&noted| noted != note));
            probe = probe.next(self.buckets.len());
        }
        false
    }
}

/// Puts `entry` into `slot` if that is empty or has the same tag and word, and tells whether it was.
#[inline]
fn try_insert(slot: &AtomicU32, entry: u32) -> bool {
    let mut held = slot.load(Relaxed);
    if held == 0 {
        match slot.compare_exchange(0, entry, Relaxed, Relaxed) {
            Ok(_) => return true,
            Err(other) => held = other,
        }
    }
    let is_alike = held & !LEVEL_MASK == entry & !LEVEL_MASK;
    if is_alike && entry < held {
        slot.fetch_min(entry, Relaxed);
    }
    is_alike
}
