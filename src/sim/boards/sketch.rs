//! Simulates a maker's own sketch. It ignores input that it cannot parse, and powers its motors only while they
//! turn.

use std::collections::VecDeque;

use super::motion::{AXES, LETTERS, Limits, Queue};
use super::port::Program;
use crate::sim::world::World;

pub(crate) const SKETCH_STEPS_PER_DEGREE: f64 = 10.0;

#[derive(Default)]
pub(in crate::sim) struct Sketch {
    received: String,
    /// The words of the line under way that have yet to begin.
    waiting: VecDeque<Vec<(usize, i32)>>,
    /// What it will say when it has made them.
    answer: Option<String>,
    queue: Queue,
}

impl Sketch {
    /// Takes the line that has been received, if it is whole.
    fn take_line(&mut self, world: &World) -> Option<()> {
        let sketch_protocol = &world.blueprint.sketch_protocol;
        let (opening, closing) = sketch_protocol.line.split_once("{turns}")?;
        let (closing, last) = closing.split_once("{count}").unwrap_or(("", closing));
        let body = self.received.strip_suffix(last)?.split_once(opening.rsplit("{count}").next()?)?.1;
        let turns = body.rsplit_once(closing)?.0;
        let mut rest = turns;
        while let Some(first) = rest.chars().next() {
            let known = sketch_protocol.words.iter().filter(|(word, _)| rest.starts_with(word));
            let word = known.max_by_key(|(word, _)| word.len());
            self.waiting.extend(word.map(|(_, turns)| turns.clone()));
            rest = &rest[word.map_or(first.len_utf8(), |(word, _)| word.len())..];
        }
        self.waiting.front()?;
        let count = self.waiting.iter().map(Vec::len).sum::<usize>().to_string();
        self.answer = Some(sketch_protocol.done.replace("{count}", &count).replace("{turns}", turns));
        self.received.clear();
        Some(())
    }
}

impl Program for Sketch {
    fn restarts_on_open(&self) -> bool {
        true
    }

    fn restart(&mut self, world: &mut World, out: &mut Vec<String>) {
        *self = Sketch::default();
        world.board_powered = false;
        out.push(world.blueprint.sketch_protocol.ready.clone());
    }

    fn receive(&mut self, byte: u8, world: &mut World, _: &mut Vec<String>) {
        self.received.push(char::from(byte));
        let sketch_protocol = &world.blueprint.sketch_protocol;
        if !sketch_protocol.stop.is_empty() && self.received.ends_with(&sketch_protocol.stop) {
            self.received.clear();
            self.waiting.clear();
            self.answer
                .iter_mut()
                .filter(|_| !sketch_protocol.stopped.is_empty())
                .for_each(|it| it.clone_from(&sketch_protocol.stopped));
        }
        self.take_line(world);
    }

    fn tick(&mut self, world: &mut World, out: &mut Vec<String>) -> bool {
        self.queue.tick(false, world);
        if self.queue.len() == 0 {
            let goal = |(axis, quarters): (usize, i32)| {
                let now_deg = self.queue.steps[axis] as f64 / SKETCH_STEPS_PER_DEGREE;
                (char::from(LETTERS.as_bytes()[axis]), now_deg + 90.0 * f64::from(quarters))
            };
            let words = Vec::from_iter(self.waiting.pop_front().into_iter().flatten().map(goal));
            let speed = world.blueprint.parts[0].speed_deg_s;
            let limits = Limits { steps_per_unit: SKETCH_STEPS_PER_DEGREE, speed, acceleration: 1e6 };
            self.queue.push(&words, f64::MAX, 0.0, [limits; AXES]);
            world.board_powered = !words.is_empty();
            out.extend(self.answer.take_if(|_| words.is_empty()));
        }
        self.queue.len() > 0
    }

    /// It has no alarm, and hangs instead.
    fn alarm(&mut self, world: &mut World, _: &mut Vec<String>) {
        *self = Sketch::default();
        world.board_powered = false;
    }

    fn noise(&mut self, out: &mut Vec<String>) {
        out.push("\u{1b}[2J\u{fe}".to_owned());
    }
}
