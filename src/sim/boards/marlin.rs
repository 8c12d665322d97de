//! Marlin 2 as it was seen to behave: numbered lines, resends, and an `ok` after every failure.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use super::motion::{AXES, LETTERS, Limits, Queue, TICK_S, words};
use super::port::Program;
use crate::sim::part::ServoLine;
use crate::sim::world::World;

/// A printer's.
const FACTORY: Limits = Limits { steps_per_unit: 80.0, speed: 500.0, acceleration: 1500.0 };

const LEAST_STEPS: f64 = 6.0;
/// An idle planner waits this long for three moves.
const FIRST_MOVE_DELAY_S: f64 = 0.1;
const SERVO_DELAY: Duration = Duration::from_millis(300);
/// After a quick stop.
const CLEANING: Duration = Duration::from_secs(1);
const SERVOS: f64 = 4.0;
const FIRST_EXTRUDER: usize = 6;
const LONGEST_EXTRUSION: f64 = 200.0;

/// The feed rate after a restart, in units a minute.
const START_FEED: f64 = 1500.0;
/// The junction deviation after a restart.
const START_DEVIATION: f64 = 0.013;
/// The pulse width for a servo at 0 degrees.
const SERVO_MIN_US: f64 = 544.0;
/// The pulse width for a servo at 180 degrees.
const SERVO_MAX_US: f64 = 2400.0;

pub(in crate::sim) struct Marlin {
    /// Moves that are planned but not yet under way, and for how long they have waited.
    waiting: (Vec<Vec<(char, f64)>>, f64),
    /// The words of moves that were too short to make.
    dropped: Vec<(char, f64)>,
    /// The end of a delay, before which no command is carried out. It goes by the servos' own clock.
    blocked_until: Option<Instant>,
    limits: [Limits; AXES],
    queue: Queue,
    received: String,
    commands: VecDeque<String>,
    last_number: u64,
    feed: f64,
    deviation: f64,
    /// The extruder that `E` means, and what is added to `E` to give that motor's own place.
    tool: (usize, f64),
    extrudes_cold: bool,
    /// The letters of the drivers that are on. They share one enable pin, as on many printers' boards.
    enabled: BTreeSet<char>,
    /// The next line arrives with one byte changed.
    garble: bool,
    halted: bool,
}

impl Default for Marlin {
    fn default() -> Marlin {
        let (queue, received, commands) = Default::default();
        Marlin {
            waiting: (Vec::new(), 0.0),
            dropped: Vec::new(),
            blocked_until: None,
            limits: [FACTORY; AXES],
            queue,
            received,
            commands,
            last_number: 0,
            feed: START_FEED,
            deviation: START_DEVIATION,
            tool: (0, 0.0),
            extrudes_cold: false,
            enabled: BTreeSet::new(),
            garble: false,
            halted: false,
        }
    }
}

impl Marlin {
    /// The command in a line, if its number and checksum are right.
    fn accept(&mut self, line: &str) -> Result<String, &'static str> {
        let Some(numbered) = line.strip_prefix('N') else { return Ok(line.to_owned()) };
        let (number, rest) = numbered.split_once(' ').unwrap_or((numbered, ""));
        if number.parse() != Ok(self.last_number + 1) && !rest.starts_with("M110") {
            return Err("Line Number is not Last Line Number+1");
        }
        let (command, checksum) = rest.split_once('*').ok_or("No Checksum with line number")?;
        if checksum.parse() != Ok(line.bytes().take_while(|&byte| byte != b'*').fold(0u8, |sum, byte| sum ^ byte)) {
            return Err("checksum mismatch");
        }
        self.last_number += 1;
        Ok(command.to_owned())
    }

    fn execute(&mut self, command: &str, world: &mut World, out: &mut Vec<String>) {
        let built = world.blueprint.board_axes;
        let extruder = FIRST_EXTRUDER + self.tool.0;
        let letter = |axis: usize| char::from(LETTERS.as_bytes()[axis]);
        let mut words = words(command).unwrap_or_default();
        words.retain(|&(name, _)| LETTERS.find(name).is_none_or(|axis| axis < built.min(FIRST_EXTRUDER)));
        words.iter_mut().filter(|word| word.0 == 'E').for_each(|word| word.0 = letter(extruder));
        let value = |wanted: char| words.iter().skip(1).find(|(letter, _)| *letter == wanted).map(|&(_, value)| value);
        let axes = || (0..AXES).filter_map(|axis| Some((axis, value(letter(axis))?)));
        let extruded = self.queue.planned()[extruder] as f64 / self.limits[extruder].steps_per_unit;
        match words.first().map(|&(letter, number)| (letter, number as u32)) {
            Some(('G', 1)) if value(letter(extruder)).is_some() && !self.extrudes_cold => {
                out.push("echo: cold extrusion prevented".to_owned())
            }
            Some(('G', 1)) => {
                self.feed = value('F').unwrap_or(self.feed);
                world.board_powered = true;
                let own =
                    |&(name, to): &(char, f64)| (name, to + if name == letter(extruder) { self.tool.1 } else { 0.0 });
                self.waiting.0.push(words.iter().map(own).collect());
            }
            Some(('T', tool)) if FIRST_EXTRUDER + tool as usize >= built => {
                out.push(format!("echo:T{tool} Invalid extruder"))
            }
            Some(('T', tool)) => self.tool.0 = tool as usize,
            Some(('G', 92)) => self.tool.1 = extruded - value(letter(extruder)).unwrap_or(0.0),
            Some(('M', 302)) => self.extrudes_cold = true,
            Some(('M', 205)) => self.deviation = value('J').unwrap_or(self.deviation),
            Some(('M', 92)) => axes().for_each(|(axis, steps)| {
                let before = std::mem::replace(&mut self.limits[axis].steps_per_unit, steps);
                self.queue.steps[axis] = (self.queue.steps[axis] as f64 / before * steps).round() as i64;
            }),
            Some(('M', 201)) => axes().for_each(|(axis, value)| self.limits[axis].acceleration = value),
            Some(('M', 203)) => axes().for_each(|(axis, value)| self.limits[axis].speed = value),
            Some(('M', 110)) => self.last_number = value('N').unwrap_or(0.0) as u64,
            Some(('M', 114)) => {
                // During a move it shows the goal, not the place.
                let steps = self.queue.planned();
                let shown = 0..built.min(FIRST_EXTRUDER);
                let unit = |axis: usize| steps[axis] as f64 / self.limits[axis].steps_per_unit;
                let units: String = shown.clone().map(|axis| format!("{}:{:.2} ", letter(axis), unit(axis))).collect();
                let counts: String = shown.map(|axis| format!(" {}:{}", letter(axis), steps[axis])).collect();
                out.push(format!("{units}E:0.00 Count{counts}"));
            }
            Some(('M', 119)) => out.extend("xyzabc".char_indices().take(built).map(|(axis, letter)| {
                format!("{letter}_min: {}", if world.limit_closed(axis) { "TRIGGERED" } else { "open" })
            })),
            Some(('M', 115)) => {
                out.push("FIRMWARE_NAME:Marlin 2.1.2.7 (Jan  1 2026 00:00:00) PROTOCOL_VERSION:1.0".to_owned())
            }
            Some(('M', 280)) if value('P') >= Some(SERVOS) => out.push("Error:Servo out of range".to_owned()),
            Some(('M', 280)) => {
                let width_us = value('S')
                    .filter(|&angle| angle >= 0.0)
                    .map(|angle| SERVO_MIN_US + angle / 180.0 * (SERVO_MAX_US - SERVO_MIN_US));
                world.set_pulses(ServoLine::Board(value('P').unwrap_or(0.0) as u8), width_us);
                self.blocked_until = width_us.map(|_| Instant::now() + SERVO_DELAY.div_f64(world.blueprint.time_scale));
            }
            Some(('M', code @ (17 | 18))) => {
                let all = "XYZABCE".chars();
                for name in all.filter(|&name| words.len() == 1 || command.contains(name)) {
                    _ = if code == 17 { self.enabled.insert(name) } else { self.enabled.remove(&name) };
                }
                world.board_powered = !self.enabled.is_empty();
            }
            Some(('M', 410)) => {
                self.blocked_until = Some(Instant::now() + CLEANING.div_f64(world.blueprint.time_scale))
            }
            Some(('G', 90) | ('M', 84 | 204 | 211 | 220 | 400)) => {}
            _ => out.push(format!("echo:Unknown command: \"{command}\"")),
        }
        out.extend(self.blocked_until.is_none().then(|| "ok".to_owned()));
    }

    /// Sets the waiting moves going. One that is too short is dropped, and made up in the next.
    fn deliver(&mut self, out: &mut Vec<String>) {
        for words in std::mem::take(&mut self.waiting).0 {
            self.dropped.extend(words);
            let from = self.queue.planned();
            let mut steps = [0.0; AXES];
            for (axis, to) in self.dropped.iter().filter_map(|&(letter, to)| Some((LETTERS.find(letter)?, to))) {
                steps[axis] = ((to * self.limits[axis].steps_per_unit).round() - from[axis] as f64).abs();
            }
            let length = |axes: std::ops::Range<usize>| {
                axes.map(|axis| steps[axis] / self.limits[axis].steps_per_unit).fold(0.0, f64::hypot)
            };
            if length(FIRST_EXTRUDER..AXES) > LONGEST_EXTRUSION {
                out.push("echo: too long extrusion prevented".to_owned());
                self.dropped.clear();
            } else if steps.iter().any(|&steps| steps >= LEAST_STEPS) {
                // The feed counts along the first three axes of which any moves.
                let measured = [0..3, 3..6, 6..9].map(length).into_iter().find(|&length| length > 0.0).unwrap_or(1.0);
                let feed = self.dropped.iter().rfind(|(letter, _)| *letter == 'F').map_or(self.feed, |&(_, feed)| feed);
                let along = feed * length(0..AXES) / measured;
                self.queue.push(&std::mem::take(&mut self.dropped), along, self.deviation, self.limits);
            }
        }
    }

    fn is_idle(&self) -> bool {
        self.queue.len() == 0 && self.waiting.0.is_empty()
    }
}

impl Program for Marlin {
    fn restarts_on_open(&self) -> bool {
        true
    }

    fn restart(&mut self, world: &mut World, out: &mut Vec<String>) {
        *self = Marlin::default();
        world.board_powered = false;
        (0..16).for_each(|servo| world.set_pulses(ServoLine::Board(servo), None));
        out.extend(
            ["start", "Marlin ", "echo:Hardcoded Default Settings Loaded", "echo: M92 X80.00"].map(str::to_owned),
        );
    }

    fn receive(&mut self, byte: u8, _: &mut World, out: &mut Vec<String>) {
        if !b"\r\n".contains(&byte) {
            return self.received.push(char::from(byte));
        }
        let mut line = std::mem::take(&mut self.received);
        if line.is_empty() || self.halted {
            return;
        }
        if std::mem::take(&mut self.garble) {
            line = line.replacen('*', "7*", 1);
        }
        match self.accept(&line) {
            Ok(command) => {
                if command == "M410" {
                    self.queue.clear();
                    self.waiting.0.clear();
                    self.dropped.clear();
                }
                self.commands.push_back(command);
            }
            Err(why) => {
                let last = self.last_number;
                out.extend([
                    format!("Error:{why}, Last Line: {last}"),
                    format!("Resend: {}", last + 1),
                    "ok".to_owned(),
                ]);
            }
        }
    }

    fn tick(&mut self, world: &mut World, out: &mut Vec<String>) -> bool {
        self.queue.tick(false, world);
        self.waiting.1 = if self.waiting.0.is_empty() { 0.0 } else { self.waiting.1 + TICK_S };
        if self.queue.len() > 0 || self.waiting.0.len() >= 3 || self.waiting.1 >= FIRST_MOVE_DELAY_S {
            self.deliver(out);
        }
        out.extend(self.blocked_until.take_if(|until| *until <= Instant::now()).map(|_| "ok".to_owned()));
        while self.blocked_until.is_none()
            && self.commands.front().is_some_and(|command| command != "M400" || self.is_idle())
        {
            self.commands.pop_front().into_iter().for_each(|command| self.execute(&command, world, out));
        }
        !self.is_idle()
    }

    fn alarm(&mut self, world: &mut World, out: &mut Vec<String>) {
        *self = Marlin { halted: true, ..Marlin::default() };
        world.board_powered = false;
        out.push("Error:Printer halted. kill() called!".to_owned());
    }

    fn noise(&mut self, _: &mut Vec<String>) {
        self.garble = true;
    }
}
