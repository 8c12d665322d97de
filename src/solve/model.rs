//! The costs that tables and search work with: what a turn adds, given the few turns before it.
//!
//! The model is read off the exact prices of short sequences. It is the same in a mirror and
//! backwards, so one table serves every symmetry and the inverse cube. It is exact for face turns
//! and for an endless turntable. For other mechanisms it guides the search, and exact prices choose
//! among what that finds.

use std::array;
use std::collections::HashMap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use xxhash_rust::xxh3::xxh3_64;

use super::price::{IMPOSSIBLE, Pricer, Start};
use super::symmetry::{SYMMETRIES, Symmetry};
use super::turns::{TURNS, Turn, TurnSet, axis, face, undo};

/// The model's unit of cost.
pub(super) type Ticks = i32;

/// The last two turns, or three where those two share an axis; as a place in `Model::rows`.
pub(super) type Context = u16;

/// The context before any turn.
pub(super) const START: Context = 0;

/// How many ticks an average turn costs, where no coarser tick divides all costs.
const TICKS_PER_TURN: u32 = 48;

/// What may follow one context.
pub(super) struct Row {
    pub cost: [u8; TURNS],
    pub next: [Context; TURNS],
    /// All but those that would merge with a turn before.
    pub possible: TurnSet,
    /// The same, less the second order of opposite faces where the order makes no difference.
    pub wanted: TurnSet,
    pub cheapest: Ticks,
    /// The least by which a turn costs more here than at the start.
    pub least_approach: Ticks,
}

pub(super) struct Model {
    rows: Vec<Row>,
    histories: Vec<Vec<Turn>>,
    /// The price of one tick.
    pub tick: u32,
    /// What an average turn costs.
    pub typical: Ticks,
    /// The least that a quarter turn costs after a turn of another axis.
    pub least_quarter: Ticks,
    /// The least price for a tick that sample sequences had: among all, and among the long ones.
    least_rate: [f64; 2],
}

/// From this many turns, the model's errors on single turns have mostly averaged out.
const LONG: usize = 16;

impl Model {
    pub fn new(pricer: &Pricer) -> Model {
        let (histories, next) = contexts();
        let mut prices = SymmetricPrices { pricer, known: HashMap::new() };
        let mut added: Vec<[Option<u32>; TURNS]> = Vec::new();
        for (history, next) in histories.iter().zip(&next) {
            let before = prices.of(history);
            added.push(array::from_fn(|turn| {
                next[turn].map(|_| prices.of(&[history, &[turn][..]].concat()).saturating_sub(before))
            }));
        }
        let all = || added.iter().flatten().flatten().copied();
        let mean = (all().map(u64::from).sum::<u64>() / all().count() as u64).max(1) as u32;
        let tick = Some(all().fold(0, gcd)).filter(|&common| common > mean / TICKS_PER_TURN);
        let tick = tick.unwrap_or(mean.div_ceil(TICKS_PER_TURN));
        let typical = (mean + tick / 2) / tick;

        let mut rows = Vec::new();
        for ((history, next), added) in histories.iter().zip(&next).zip(&added) {
            let possible = TurnSet::of(|turn| next[turn].is_some());
            let cost = array::from_fn(|turn| {
                // Costs far from the mean would keep the search among a few cheap turns, which
                // cannot solve a cube. Only a turn that shares its step with another may be nearly free.
                let shares_step = history.last().is_none_or(|&last| axis(last) == axis(turn));
                let least = if shares_step { 1 } else { (typical / 3).max(1) };
                (added[turn].unwrap_or(0) / tick).clamp(least, 3 * typical.max(1)) as u8
            });
            let cheapest = possible.iter().map(|turn| Ticks::from(cost[turn])).min().unwrap_or(0);
            let alone = rows.first().map_or(cost, |start: &Row| start.cost);
            let least_approach =
                possible.iter().map(|turn| Ticks::from(cost[turn]) - Ticks::from(alone[turn])).min().unwrap_or(0);
            let next = next.map(|next| next.unwrap_or(START));
            rows.push(Row { cost, next, possible, wanted: possible, cheapest, least_approach });
        }
        // By symmetry, U stands for every quarter turn.
        let before_u =
            rows.iter().zip(&histories).filter(|(_, history)| history.last().is_some_and(|&last| axis(last) != 0));
        let least_quarter = before_u.map(|(row, _)| Ticks::from(row.cost[0])).min().unwrap_or(0);
        let mut model = Model {
            rows,
            histories,
            tick,
            least_quarter,
            typical: typical.max(1) as Ticks,
            least_rate: [tick.into(); 2],
        };
        model.calibrate(pricer);
        model
    }

    /// Compares the model with exact prices on a fixed sample of sequences.
    fn calibrate(&mut self, pricer: &Pricer) {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut order_matters = false;
        self.least_rate = [f64::MAX; 2];
        for length in (1..LONG).chain([20; 5]).cycle().take(160) {
            let turns = self.random_turns(length, &mut rng);
            let price = pricer.price(Start::Anywhere, &turns);
            let rate = f64::from(price) / f64::from(self.cost(&turns).unwrap_or(1));
            for least in &mut self.least_rate[..=usize::from(length >= LONG)] {
                *least = least.min(rate);
            }
            let swapped = turns.chunk_by(|&a, &b| axis(a) == axis(b)).flat_map(|block| block.iter().rev().copied());
            order_matters = order_matters || pricer.price(Start::Anywhere, &swapped.collect::<Vec<_>>()) != price;
        }
        for (row, history) in self.rows.iter_mut().zip(&self.histories).filter(|_| !order_matters) {
            let in_order = |turn| history.last().is_none_or(|&last| face(last) != face(turn) + 3);
            row.wanted = row.possible.and(TurnSet::of(in_order));
        }
    }

    pub fn random_turns(&self, length: usize, rng: &mut ChaCha8Rng) -> Vec<Turn> {
        let (mut turns, mut context) = (Vec::new(), START);
        while turns.len() < length {
            let (row, turn) = (self.row(context), rng.random_range(0..TURNS));
            if row.possible.contains(turn) {
                turns.push(turn);
                context = row.next[turn];
            }
        }
        turns
    }

    #[inline]
    pub fn row(&self, context: Context) -> &Row {
        &self.rows[usize::from(context)]
    }

    /// The cost of `turns`; `None` if two of them would merge.
    pub fn cost(&self, turns: &[Turn]) -> Option<Ticks> {
        let step = |(row, cost): (&Row, Ticks), &turn: &Turn| {
            row.possible.contains(turn).then(|| (self.row(row.next[turn]), cost + Ticks::from(row.cost[turn])))
        };
        turns.iter().try_fold((self.row(START), 0), step).map(|(_, cost)| cost)
    }

    /// The highest cost at which a sequence may still be cheaper than `price`, which `length` turns have.
    pub fn ceiling(&self, price: u32, length: usize) -> Ticks {
        let rate = self.least_rate[usize::from(length >= LONG)];
        ((f64::from(price) / rate).ceil() as Ticks).saturating_sub(1)
    }

    /// A number that stands for the image of `context`.
    pub fn image(&self, context: Context, symmetry: &Symmetry) -> u32 {
        pack(self.histories[usize::from(context)].iter().map(|&turn| symmetry.turn(turn)))
    }

    /// How many sequences of `turns` there are, for each cost from 0 up, until there are `enough` in all.
    pub fn sequences_up_to(&self, turns: TurnSet, enough: f64) -> Vec<f64> {
        let mut by_cost = vec![vec![0.0; self.rows.len()]];
        by_cost[0][usize::from(START)] = 1.0;
        let mut totals: Vec<f64> = Vec::new();
        while totals.last().is_none_or(|&total| total < enough) {
            let cost = totals.len();
            by_cost.resize(by_cost.len().max(cost + 3 * self.typical as usize + 1), vec![0.0; self.rows.len()]);
            let counts = std::mem::take(&mut by_cost[cost]);
            for (row, &count) in self.rows.iter().zip(&counts).filter(|&(_, &count)| count > 0.0) {
                for turn in row.possible.and(turns).iter() {
                    by_cost[cost + usize::from(row.cost[turn])][usize::from(row.next[turn])] += count;
                }
            }
            totals.push(totals.last().unwrap_or(&0.0) + counts.iter().sum::<f64>());
        }
        totals
    }

    /// Equal for models that can share tables.
    pub fn fingerprint(&self) -> u64 {
        xxh3_64(&self.rows.iter().flat_map(|row| row.cost).collect::<Vec<u8>>())
    }
}

/// Every context's turns, and the context after each turn that may follow it.
fn contexts() -> (Vec<Vec<Turn>>, Vec<[Option<Context>; TURNS]>) {
    let mut histories = vec![Vec::new()];
    let mut numbers = HashMap::new();
    let mut next = Vec::new();
    while let Some(history) = histories.get(next.len()).cloned() {
        next.push(array::from_fn(|turn| {
            let same_axis: &[Turn] = history.rsplit(|&earlier| axis(earlier) != axis(turn)).next().unwrap_or(&[]);
            if same_axis.iter().any(|&earlier| face(earlier) == face(turn)) {
                return None;
            }
            let kept = [&history[history.len().saturating_sub(1 + same_axis.len())..], &[turn]].concat();
            Some(*numbers.entry(pack(kept.iter().copied())).or_insert_with(|| {
                histories.push(kept);
                (histories.len() - 1) as Context
            }))
        }));
    }
    (histories, next)
}

/// Prices from anywhere, averaged over the mirror image and the inverse.
struct SymmetricPrices<'a> {
    pricer: &'a Pricer,
    known: HashMap<u32, u32>,
}

impl SymmetricPrices<'_> {
    fn of(&mut self, turns: &[Turn]) -> u32 {
        if let Some(&price) = self.known.get(&pack(turns.iter().copied())) {
            return price;
        }
        let mirror = SYMMETRIES.iter().find(|symmetry| symmetry.mirrored).expect("half of them are");
        let mirrored: Vec<Turn> = turns.iter().map(|&turn| mirror.turn(turn)).collect();
        let variants = [turns.to_vec(), undo(turns), undo(&mirrored), mirrored];
        let price =
            variants.iter().map(|turns| self.pricer.price(Start::Anywhere, turns).min(IMPOSSIBLE)).sum::<u32>() / 4;
        for symmetry in SYMMETRIES.iter() {
            for variant in &variants[..2] {
                self.known.insert(pack(variant.iter().map(|&turn| symmetry.turn(turn))), price);
            }
        }
        price
    }
}

fn pack(turns: impl Iterator<Item = Turn>) -> u32 {
    turns.fold(1, |packed, turn| packed << 5 | turn as u32)
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
