//! The costs that tables and search work with: what a turn adds, given the few turns before it.
//!
//! The model is read off the exact prices of short sequences. It is the same in a mirror and
//! backwards, so one table serves every symmetry and the inverse cube. It is exact for face turns
//! and for an endless turntable. For other mechanisms it guides the search, and exact prices choose
//! among what that finds.
//!
//! If a robot cannot turn one of the faces, the model calls that face R, and leaves its turns out.

use std::array;
use std::collections::HashMap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use xxhash_rust::xxh3::xxh3_64;

pub(in crate::solve) use super::context::Context;
use super::context::{HISTORIES, pack};
use super::price::{IMPOSSIBLE, Order, Pricer, Start};
use crate::cube::Face;
use crate::solve::two_phase::coords::symmetry::{SYMMETRIES, Symmetry, UPRIGHT};
use crate::solve::two_phase::coords::turns::{TURNS, Turn, TurnSet, axis, face, inverse, opposite, undo};

/// The model's unit of cost.
pub(in crate::solve) type Ticks = i32;

/// How many ticks an average turn costs, where no coarser tick divides all costs.
const TICKS_PER_TURN: u32 = 48;

/// From this many turns, the model's errors on single turns have mostly averaged out.
const LONG: usize = 16;

/// The face that the model leaves out. As a side, it costs phase 2 only its half turn.
const MISSING: usize = Face::R.index();

/// How many random sequences are priced to find the price of a tick.
const RATE_SAMPLES: usize = 40;
/// How many turns each of those has.
const RATE_SAMPLE_TURNS: usize = 20;
/// How many sequences shorter than [`LONG`] are priced to find the model's error on them.
const SHORT_SAMPLES: usize = 100;
/// Keeps a ceiling well inside the range of ticks, whatever the price.
const MAX_CEILING_TICKS: f64 = 1e6;

/// What may follow one history.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::solve) struct Row {
    pub cost: [u8; TURNS],
    pub next: [Context; TURNS],
    /// All but those that would merge with a turn before.
    pub possible: TurnSet,
    /// The same, less the face opposite the last one.
    off_axis: TurnSet,
    pub cheapest: Ticks,
}

impl Row {
    /// The turns that are searched.
    #[inline]
    pub fn wanted(&self, context: Context) -> TurnSet {
        std::hint::select_unpredictable(context.leads_pair(), self.possible, self.off_axis)
    }

    fn least(&self, of: impl Fn(Turn) -> Ticks) -> Ticks {
        self.possible.iter().map(of).min().unwrap_or(0)
    }
}

pub(in crate::solve) struct Model {
    /// One for each history.
    pub rows: Vec<Row>,
    /// The same costs with alike rows merged, so that the search keeps them in the nearest cache.
    pub merged_rows: Vec<Row>,
    /// Those that the mechanism can make, by their real names.
    makeable: TurnSet,
    /// The same as the model names them.
    turns: TurnSet,
    /// The price of one tick.
    pub tick: u32,
    /// What an average turn costs.
    pub typical: Ticks,
    /// The least that a quarter turn costs after a turn of another axis.
    pub least_quarter: Ticks,
    /// Whether any cost depends on which way a quarter turn goes.
    pub minds_direction: bool,
    /// Whether any depends, by more than rounding, on which of two opposite faces turns first.
    pub minds_order: bool,
    /// The least price for a tick that long sample sequences had.
    least_rate: f64,
    /// What a quarter of them were below. Following solutions that would need more luck costs more than it finds.
    lucky_rate: f64,
    /// By how much the model may overrate a short sequence at that rate.
    short_slack: Ticks,
}

impl Model {
    pub fn new(pricer: &Pricer) -> Model {
        let added = added_prices(pricer);
        let all = || added.iter().flatten().flatten().copied();
        let mean = (all().map(u64::from).sum::<u64>() / all().count() as u64).max(1) as u32;
        let tick = Some(all().fold(0, gcd)).filter(|&common| common > mean / TICKS_PER_TURN);
        let tick = tick.unwrap_or(mean.div_ceil(TICKS_PER_TURN));
        let typical = ((mean + tick / 2) / tick).max(1);
        let costs: Vec<[u8; TURNS]> = (HISTORIES.iter().zip(&added))
            .map(|(history, added)| {
                array::from_fn(|turn| {
                    // Costs far from the mean would keep the search among a few cheap turns, which
                    // cannot solve a cube. Only a turn that may share its step is nearly free.
                    let shares_step = history.turns.last().is_none_or(|&last| axis(last) == axis(turn));
                    let least = if shares_step { 1 } else { (typical / 3).max(1) };
                    (added[turn].unwrap_or(0) / tick).clamp(least, 3 * typical) as u8
                })
            })
            .collect();
        let priced = TurnSet::of(|turn| pricer.price(Start::At(0), &[turn], Order::Free) < IMPOSSIBLE);
        // Any other gap is left to the prices, under which such turns are merely dear.
        let mut five_faces = (0..6).map(|lacking| TurnSet::of(|turn| face(turn) != lacking));
        let makeable = five_faces.find(|&turns| turns == priced).unwrap_or(TurnSet::ALL);
        let turns = TurnSet::of(|turn| makeable == TurnSet::ALL || face(turn) != MISSING);
        let rows: Vec<Row> = (0..costs.len()).map(|at| row(at, &costs, turns)).collect();
        // By symmetry, U stands for every quarter turn.
        let quarters = rows[1..].iter().filter(|row| row.off_axis.contains(0)).map(|row| Ticks::from(row.cost[0]));
        let least_quarter = quarters.min().unwrap_or(0);
        let merged_rows = merged(&rows);
        let either_way =
            |row: &Row, turn| (row.cost[turn], row.next[turn]) == (row.cost[inverse(turn)], row.next[inverse(turn)]);
        let mut model = Model {
            minds_direction: !merged_rows.iter().all(|row| row.possible.iter().all(|turn| either_way(row, turn))),
            minds_order: !merged_rows.iter().all(|row| is_alike_in_either_order(row, &merged_rows, typical / 32)),
            merged_rows,
            rows,
            makeable,
            turns,
            tick,
            least_quarter,
            typical: typical as Ticks,
            least_rate: 1.0,
            lucky_rate: 1.0,
            short_slack: 0,
        };
        model.calibrate(pricer);
        model
    }

    /// Whether the mechanism can make every turn.
    pub fn is_complete(&self) -> bool {
        self.turns == TurnSet::ALL
    }

    /// The rotations that take the turns that the mechanism can make to those of the model.
    pub fn rotations(&self) -> impl Iterator<Item = &'static Symmetry> {
        let suits = |symmetry: &&Symmetry| self.makeable.iter().all(|turn| self.turns.contains(symmetry.turn(turn)));
        SYMMETRIES.iter().filter(|symmetry| !symmetry.mirrored).filter(suits)
    }

    /// For each upright symmetry, what is added to the key that it gives. A state and its image share
    /// their entries only if the face that cannot be turned ends up in the same place.
    pub fn key_offsets(&self) -> [u64; UPRIGHT] {
        let place = |symmetry: &Symmetry| if self.is_complete() { 0 } else { face(symmetry.turn(3 * MISSING)) as u64 };
        array::from_fn(|symmetry| place(&SYMMETRIES[symmetry]) << 56)
    }

    /// How many times as many keys there are for that.
    pub fn keys_per_state(&self) -> f64 {
        let offsets = self.key_offsets();
        UPRIGHT as f64 / offsets.iter().filter(|&&offset| offset == offsets[0]).count() as f64
    }

    /// Compares the model with exact prices on a fixed sample of sequences.
    fn calibrate(&mut self, pricer: &Pricer) {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut sample = |length: usize| {
            let turns = self.random_turns(length, &mut rng);
            let price = pricer.price(Start::Anywhere, &turns, Order::Free);
            (f64::from(price.max(1)), f64::from(self.cost(&turns).unwrap_or(1)))
        };
        let mut rates: Vec<f64> =
            (0..RATE_SAMPLES).map(|_| sample(RATE_SAMPLE_TURNS)).map(|(price, cost)| price / cost).collect();
        rates.sort_by(f64::total_cmp);
        let rate = rates[0];
        let excess = (2..LONG)
            .cycle()
            .take(SHORT_SAMPLES)
            .map(sample)
            .map(|(price, cost)| cost - price / rate)
            .fold(0.0, f64::max);
        // A sample shows only some of the error; twice as much has covered all that tests have met.
        self.least_rate = rate;
        self.short_slack = (2.0 * excess).ceil() as Ticks;
        self.lucky_rate = rates[rates.len() / 4];
    }

    /// A sequence such as the search makes.
    pub fn random_turns(&self, length: usize, rng: &mut ChaCha8Rng) -> Vec<Turn> {
        let mut turns = Vec::new();
        let mut context = Context::START;
        while turns.len() < length {
            let row = self.row(context);
            let turn = rng.random_range(0..TURNS);
            if row.wanted(context).contains(turn) {
                turns.push(turn);
                context = row.next[turn];
            }
        }
        turns
    }

    #[inline]
    pub fn row(&self, context: Context) -> &Row {
        &self.rows[context.row()]
    }

    /// The first row, for a search in which each first turn costs `extra` more.
    pub fn opening(&self, extra: &[Ticks; TURNS]) -> Row {
        let mut row = self.merged_rows[0];
        row.cost = array::from_fn(|turn| (Ticks::from(row.cost[turn]) + extra[turn]).min(u8::MAX.into()) as u8);
        row.next = array::from_fn(|turn| Context::new(row.next[turn].row(), leads_pair(turn, |turn| extra[turn])));
        Row { cheapest: row.least(|turn| row.cost[turn].into()), ..row }
    }

    /// For each row, the least by which a turn costs more there than at the start.
    pub fn least_approaches(&self) -> Vec<Ticks> {
        let alone = &self.rows[0].cost;
        self.rows.iter().map(|row| row.least(|turn| Ticks::from(row.cost[turn]) - Ticks::from(alone[turn]))).collect()
    }

    /// The least that each turn costs straight after one of `earlier`, if it can be made.
    pub fn least_after(&self, earlier: TurnSet) -> [Option<Ticks>; TURNS] {
        let follows = |at: &usize| HISTORIES[*at].turns.last().is_some_and(|&last| earlier.contains(last));
        array::from_fn(|turn| {
            let rows = (0..self.rows.len()).filter(follows).map(|at| &self.rows[at]);
            rows.filter(|row| row.possible.contains(turn)).map(|row| row.cost[turn].into()).min()
        })
    }

    /// The cost of `turns`; `None` if two of them would merge.
    pub fn cost(&self, turns: &[Turn]) -> Option<Ticks> {
        let step = |(row, cost): (&Row, Ticks), &turn: &Turn| {
            row.possible.contains(turn).then(|| (self.row(row.next[turn]), cost + Ticks::from(row.cost[turn])))
        };
        turns.iter().try_fold((&self.rows[0], 0), step).map(|(_, cost)| cost)
    }

    /// The highest cost at which a sequence may still be cheaper than `price`, which `length` turns have.
    pub fn ceiling(&self, price: u32, length: usize) -> Ticks {
        let (rate, slack) = match length {
            0 => (self.least_rate, 0),
            1..LONG => (self.least_rate, self.short_slack),
            _ => (self.lucky_rate, 0),
        };
        (f64::from(price) / rate).ceil().min(MAX_CEILING_TICKS) as Ticks - 1 + slack
    }

    /// How many sequences of `turns` cost at most 0, 1, 2, … ticks, until there are `enough`.
    pub fn sequences_up_to(&self, turns: TurnSet, enough: f64) -> Vec<f64> {
        self.count_from([Context::START], turns, enough)
    }

    /// The same with the first turn left out of the cost, as it is in a table's entries.
    pub fn rests_up_to(&self, turns: TurnSet, enough: f64) -> Vec<f64> {
        let first = self.row(Context::START);
        self.count_from(first.possible.and(turns).iter().map(|turn| first.next[turn]), turns, enough)
    }

    fn count_from(&self, starts: impl IntoIterator<Item = Context>, turns: TurnSet, enough: f64) -> Vec<f64> {
        let mut by_cost = vec![vec![0.0; self.rows.len()]];
        starts.into_iter().for_each(|start| by_cost[0][start.row()] += 1.0);
        let mut totals: Vec<f64> = Vec::new();
        while totals.last().is_none_or(|&total| total < enough) {
            let cost = totals.len();
            by_cost.resize_with(cost + 3 * self.typical as usize + 1, || vec![0.0; self.rows.len()]);
            let counts = std::mem::take(&mut by_cost[cost]);
            for (row, &count) in self.rows.iter().zip(&counts).filter(|&(_, &count)| count > 0.0) {
                for turn in row.possible.and(turns).iter() {
                    // One order of each pair counts.
                    let share = if row.off_axis.contains(turn) { 1.0 } else { 0.5 };
                    by_cost[cost + usize::from(row.cost[turn])][row.next[turn].row()] += share * count;
                }
            }
            totals.push(totals.last().unwrap_or(&0.0) + counts.iter().sum::<f64>());
        }
        totals
    }

    /// Equal for models that can share tables.
    pub fn fingerprint(&self) -> u64 {
        let lacking = (0..TURNS as u8).filter(|&turn| !self.turns.contains(turn.into()));
        xxh3_64(&self.rows.iter().flat_map(|row| row.cost).chain(lacking).collect::<Vec<u8>>())
    }
}

fn row(at: usize, costs: &[[u8; TURNS]], turns: TurnSet) -> Row {
    let history = &HISTORIES[at];
    let cost = costs[at];
    let possible = TurnSet::of(|turn| history.next[turn].is_some()).and(turns);
    let off_axis = TurnSet::of(|turn| history.turns.last().is_none_or(|&last| axis(last) != axis(turn))).and(turns);
    let pair = |turn: Turn| {
        history.next[turn].map_or(0, |next| Ticks::from(cost[turn]) + Ticks::from(costs[next][opposite(turn)]))
    };
    let next = array::from_fn(|turn| Context::new(history.next[turn].unwrap_or(0), leads_pair(turn, pair)));
    let row = Row { cost, next, possible, off_axis, cheapest: 0 };
    Row { cheapest: row.least(|turn| cost[turn].into()), ..row }
}

/// The fewest rows that give every sequence the same cost, by refining classes until none splits.
fn merged(rows: &[Row]) -> Vec<Row> {
    let mut classes = vec![0; rows.len()];
    let mut count = 1;
    loop {
        let mut distinct = Vec::new();
        let mut numbers = HashMap::new();
        let class = |row: &Row| {
            let row = Row { next: row.next.map(|next| Context::new(classes[next.row()], next.leads_pair())), ..*row };
            *numbers.entry(row).or_insert_with(|| {
                distinct.push(row);
                distinct.len() - 1
            })
        };
        classes = rows.iter().map(class).collect();
        if distinct.len() == count {
            return distinct;
        }
        count = distinct.len();
    }
}

/// Whether every pair of opposite faces after `row` leads to one row, and costs the same within `rounding`.
fn is_alike_in_either_order(row: &Row, rows: &[Row], rounding: u32) -> bool {
    let pair = |one: Turn, other: Turn| {
        let between = &rows[row.next[one].row()];
        (u32::from(row.cost[one]) + u32::from(between.cost[other]), between.next[other].row())
    };
    row.off_axis.iter().all(|one| {
        let mut others = row.off_axis.iter().filter(|&other| face(other) == face(opposite(one)));
        others.all(|other| {
            let this = pair(one, other);
            let that = pair(other, one);
            this.0.abs_diff(that.0) <= rounding && this.1 == that.1
        })
    })
}

/// Whether the face of `turn` goes before the opposite one, given what each order costs.
fn leads_pair(turn: Turn, cost_if_first: impl Fn(Turn) -> Ticks) -> bool {
    let rank =
        |turn: Turn| ((0..3).map(|quarters| cost_if_first(3 * face(turn) + quarters)).sum::<Ticks>(), face(turn));
    rank(turn) < rank(opposite(turn))
}

/// What each turn adds to the price of each history.
fn added_prices(pricer: &Pricer) -> Vec<[Option<u32>; TURNS]> {
    let mirror = SYMMETRIES.iter().find(|symmetry| symmetry.mirrored).expect("half of them are");
    let mut known = HashMap::new();
    // The mean over the mirror image and the inverse. A rotation changes nothing, from anywhere.
    let mut price = |turns: &[Turn]| {
        if let Some(&price) = known.get(&pack(turns.iter().copied())) {
            return price;
        }
        let mirrored: Vec<Turn> = turns.iter().map(|&turn| mirror.turn(turn)).collect();
        let variants = [turns.to_vec(), undo(turns), undo(&mirrored), mirrored];
        let price = variants.iter().map(|turns| pricer.price(Start::Anywhere, turns, Order::Kept)).sum::<u32>() / 4;
        for symmetry in SYMMETRIES.iter() {
            known
                .extend(variants[..2].iter().map(|turns| (pack(turns.iter().map(|&turn| symmetry.turn(turn))), price)));
        }
        price
    };
    let added = HISTORIES.iter().map(|history| {
        let before: u32 = price(&history.turns);
        array::from_fn(|turn| {
            history.next[turn].map(|_| price(&[&history.turns, &[turn][..]].concat()).saturating_sub(before))
        })
    });
    added.collect()
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
