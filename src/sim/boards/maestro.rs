//! A Pololu Maestro as its manual describes it.

use std::collections::VecDeque;

use super::port::Program;
use crate::sim::part::ServoLine;
use crate::sim::world::World;

const PROTOCOL_ERROR: u16 = 1 << 4;

#[derive(Default)]
pub(in crate::sim) struct Maestro {
    command: Vec<u8>,
    /// In quarter microseconds.
    positions: [u16; 24],
    errors: u16,
    answers: VecDeque<u16>,
}

impl Maestro {
    fn go_limp(&mut self, world: &mut World) {
        self.positions = [0; 24];
        (0..24).for_each(|channel| world.set_pulses(ServoLine::Board(channel), None));
    }
}

impl Program for Maestro {
    fn restarts_on_open(&self) -> bool {
        false
    }

    fn restart(&mut self, world: &mut World, _: &mut Vec<String>) {
        *self = Maestro::default();
        self.go_limp(world);
    }

    fn receive(&mut self, byte: u8, world: &mut World, _: &mut Vec<String>) {
        if byte >= 0x80 && !std::mem::take(&mut self.command).is_empty() {
            self.errors |= PROTOCOL_ERROR;
        }
        self.command.push(byte);
        if let [0xAA, 12, code] = self.command[..] {
            self.command = vec![code | 0x80];
        }
        match self.command[..] {
            [0x84, channel @ 0..24, low, high] => {
                let [least, most] = world.blueprint.channel_limits_us.map(|us| (4.0 * us) as u16);
                let target = Some(u16::from(low) | u16::from(high) << 7).filter(|&target| target != 0);
                let position = target.map(|target| target.clamp(least, most));
                self.positions[usize::from(channel)] = position.unwrap_or(0);
                world.set_pulses(ServoLine::Board(channel), position.map(|quarters| f64::from(quarters) / 4.0));
            }
            [0x87 | 0x89, 0..24, _, _] => {}
            [0x90, channel @ 0..24] => self.answers.push_back(self.positions[usize::from(channel)]),
            [0xA1] => self.answers.push_back(std::mem::take(&mut self.errors)),
            [first, ..] if first >= 0x80 && self.command.len() < 4 => return,
            _ => self.errors |= PROTOCOL_ERROR,
        }
        self.command.clear();
    }

    /// Simulated time outruns the terminal, which leaves the servos behind as no real cable does.
    /// So answers wait for them.
    fn tick(&mut self, world: &mut World, out: &mut Vec<String>) -> bool {
        if world.servos_have_arrived() {
            out.extend(self.answers.drain(..).map(|answer| String::from_iter(answer.to_le_bytes().map(char::from))));
        }
        false
    }

    fn alarm(&mut self, world: &mut World, _: &mut Vec<String>) {
        self.errors |= 1 << 5;
        self.go_limp(world);
    }

    fn noise(&mut self, _: &mut Vec<String>) {
        self.errors |= PROTOCOL_ERROR;
    }

    fn encode(&self, out: &[String]) -> Vec<u8> {
        out.concat().chars().map(|byte| byte as u8).collect()
    }
}
