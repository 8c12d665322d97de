//! A quick test that spares most candidates their look-up in phase 2.
//!
//! Most have so little left to spend that only the table's cheapest entries would do. The sieve has a byte
//! for every few buckets, with the least that any way in them costs, and it stays in the cache.

use super::table::{Probe, Table};
use super::word::are_paired;
use crate::solve::two_phase::coords::symmetry::{SYMMETRIES, UPRIGHT};
use crate::solve::two_phase::coords::turns::{TURNS, TurnSet};
use crate::solve::two_phase::cost::model::{Model, Ticks};

/// Half of a Raspberry Pi 4's second-level cache.
const MOST_BYTES: usize = 512 << 10;

pub(in crate::solve) struct Sieve {
    least: Vec<u8>,
    /// The logarithm of the buckets to a byte.
    shift: u32,
    /// The same of the ticks to a unit in it.
    unit: u32,
}

impl Sieve {
    pub fn new(model: &Model, table: &Table) -> Sieve {
        let reader = table.reader();
        let least = model.least_after(TurnSet::SIDE_QUARTERS);
        // An entry stands for its images too.
        let first: [Ticks; TURNS] = std::array::from_fn(|turn| {
            SYMMETRIES[..UPRIGHT].iter().filter_map(|symmetry| least[symmetry.turn(turn)]).min().unwrap_or(0)
        });
        let cheapest = TurnSet::PHASE_2.iter().map(|turn| first[turn]).min().unwrap_or(0);
        // Whatever the table lacks costs this much.
        let beyond = reader.reach + 1 + cheapest;
        let shift = reader.buckets().div_ceil(MOST_BYTES).next_power_of_two().ilog2();
        let unit = (beyond as u32 >> u8::BITS).checked_ilog2().map_or(0, |bits| bits + 1);
        let mut least = vec![(beyond >> unit) as u8; (reader.buckets() >> shift) + 1];
        for bucket in 0..reader.buckets() {
            let ways = reader.entries(bucket).map(|(word, rest)| {
                let [one, other, ..] = word.0.map(usize::from);
                rest + first[one].min(first[if are_paired(one, other) { other } else { one }])
            });
            let cost = ways.chain(reader.least_spilled(bucket).map(|rest| rest + cheapest)).fold(beyond, Ticks::min);
            least[bucket >> shift] = least[bucket >> shift].min((cost >> unit) as u8);
        }
        Sieve { least, shift, unit }
    }

    /// The least that the state of `probe` can cost, if phase 1 has led to it and it is not solved.
    #[inline(always)]
    pub fn least(&self, probe: Probe) -> Ticks {
        Ticks::from(self.least[probe.bucket() >> self.shift]) << self.unit
    }
}
