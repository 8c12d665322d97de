//! Simulates a board's motion queue. Moves are straight and have ramps, and keep as much speed as their junctions
//! allow.

use std::collections::VecDeque;

use crate::sim::world::World;

pub(super) const AXES: usize = 9;
/// The last three stand for Marlin's extruders.
pub(super) const LETTERS: &str = "XYZABCUVW";

/// Short enough that an axis makes only a few steps in one.
pub(in crate::sim) const TICK_S: f64 = 0.001;

/// An axis's settings, in units and seconds.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub steps_per_unit: f64,
    pub speed: f64,
    pub acceleration: f64,
}

/// Lengths and speeds are along its line.
struct Block {
    from: [i64; AXES],
    to: [i64; AXES],
    length: f64,
    direction: [f64; AXES],
    top_speed: f64,
    acceleration: f64,
    /// The most that the junction before it allows.
    entry_speed: f64,
}

#[derive(Default)]
pub(in crate::sim) struct Queue {
    blocks: VecDeque<Block>,
    /// How far the first block has come.
    done: f64,
    speed: f64,
    pub steps: [i64; AXES],
}

/// The letters and numbers of a line of G-code; `None` if it is anything else.
pub(in crate::sim) fn words(line: &str) -> Option<Vec<(char, f64)>> {
    let line = line.replace(' ', "");
    let mut starts: Vec<usize> = line.match_indices(|c: char| c.is_ascii_uppercase()).map(|(at, _)| at).collect();
    starts.push(line.len());
    let word = |pair: &[usize]| {
        let number = &line[pair[0] + 1..pair[1]];
        Some((char::from(line.as_bytes()[pair[0]]), if number.is_empty() { 0.0 } else { number.parse().ok()? }))
    };
    starts.windows(2).map(word).collect::<Option<_>>().filter(|_| starts[0] == 0)
}

impl Queue {
    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    pub fn is_moving(&self) -> bool {
        self.speed > 0.0
    }

    /// Where the last queued move ends.
    pub fn planned(&self) -> [i64; AXES] {
        self.blocks.back().map_or(self.steps, |block| block.to)
    }

    pub fn clear(&mut self) {
        *self = Queue { steps: self.steps, ..Queue::default() };
    }

    /// Queues a move to the absolute coordinates among `words`, at `feed` units a minute. Its junction
    /// is passed as fast as an arc that strays from it by `deviation` could be.
    pub fn push(&mut self, words: &[(char, f64)], feed: f64, deviation: f64, limits: [Limits; AXES]) {
        let from = self.planned();
        let mut to = from;
        for (axis, value) in words.iter().filter_map(|&(letter, value)| Some((LETTERS.find(letter)?, value))) {
            to[axis] = (value * limits[axis].steps_per_unit).round() as i64;
        }
        let way: [f64; AXES] = std::array::from_fn(|axis| (to[axis] - from[axis]) as f64 / limits[axis].steps_per_unit);
        let length = way.into_iter().fold(0.0, f64::hypot);
        if length == 0.0 {
            return;
        }
        let direction = way.map(|units| units / length);
        let slowest = |limit: fn(&Limits) -> f64| {
            (0..AXES).map(|axis| limit(&limits[axis]) / direction[axis].abs()).fold(f64::MAX, f64::min)
        };
        let top_speed = slowest(|it| it.speed).min(feed / 60.0);
        let acceleration = slowest(|it| it.acceleration);
        let entry_speed = self.blocks.back().map_or(0.0, |last| {
            let cosine: f64 = last.direction.iter().zip(direction).map(|(before, now)| before * now).sum();
            let straightness = ((1.0 + cosine) / 2.0).clamp(0.0, 1.0).sqrt();
            (acceleration * deviation * straightness / (1.0 - straightness)).sqrt().min(top_speed).min(last.top_speed)
        });
        self.blocks.push_back(Block { from, to, length, direction, top_speed, acceleration, entry_speed });
    }

    /// Goes one tick's way along the first block, and perhaps beyond its end.
    fn advance(&mut self, holding: bool) {
        let Some(block) = self.blocks.front() else { return };
        let before = |speed: f64, block: &Block, way: f64| (speed * speed + 2.0 * block.acceleration * way).sqrt();
        let later = self.blocks.iter().skip(1).rev();
        let exit_speed = later.fold(0.0, |speed, next| before(speed, next, next.length).min(next.entry_speed));
        let change = block.acceleration * TICK_S;
        let wanted = if holding { (self.speed - change).max(0.0) } else { (self.speed + change).min(block.top_speed) };
        // The speed as the tick ends must suit the way that is then left.
        let left = (block.length - self.done - self.speed * TICK_S / 2.0).max(0.0);
        let bearable = before(exit_speed, block, left).hypot(change / 2.0) - change / 2.0;
        let speed = wanted.min(bearable.max(exit_speed).max(change / 2.0));
        self.done += (std::mem::replace(&mut self.speed, speed) + speed) / 2.0 * TICK_S;
    }

    /// Moves on by one tick, or brakes if `holding`.
    pub fn tick(&mut self, holding: bool, world: &mut World) {
        self.advance(holding);
        let speed = self.speed;
        while let Some(block) = self.blocks.front() {
            let share = (self.done / block.length).min(1.0);
            let now: [i64; AXES] = std::array::from_fn(|axis| {
                block.from[axis] + ((block.to[axis] - block.from[axis]) as f64 * share).round() as i64
            });
            if now != self.steps && world.board_powered {
                let rate = |axis: usize| speed * (block.to[axis] - block.from[axis]) as f64 / block.length;
                world.step_axes(&std::array::from_fn::<_, AXES, _>(|axis| now[axis] - self.steps[axis]), rate);
            }
            self.steps = now;
            if share < 1.0 {
                return;
            }
            self.done -= block.length;
            self.blocks.pop_front();
        }
        self.done = 0.0;
        self.speed = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_takes_as_long_as_its_ramps_to_within_a_tick() {
        for (degrees, speed, acceleration, ms) in [
            (90.0, 4_286.0, 267_857.0, 37.0),
            (180.0, 4_286.0, 267_857.0, 58.0),
            (45.0, 900.0, 18_000.0, 100.0),
            (90.0, 600.0, 6_000.0, 250.0),
        ] {
            let mut queue = Queue::default();
            queue.push(&[('X', degrees)], f64::MAX, 0.01, [Limits { steps_per_unit: 10.0, speed, acceleration }; AXES]);
            let mut ticks = 0.0_f64;
            while queue.done < degrees {
                queue.advance(false);
                ticks += 1.0;
            }
            assert!((ticks - ms).abs() <= 1.0, "{ticks} ms, not {ms}");
        }
    }
}
