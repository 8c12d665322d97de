//! GRBL 1.1 as it was seen to behave, and the ways in which FluidNC and grblHAL differ from it.

use std::collections::BTreeMap;

use super::motion::{AXES, LETTERS, Limits, Queue, TICK_S, words};
use super::port::Program;
use crate::sim::blueprint::{Blueprint, Firmware};
use crate::sim::world::World;

const RECEIVE_BYTES: usize = 128;
const BLOCKS: usize = 15;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Ready,
    Holding,
    Alarm,
    /// After a hard limit or in sleep: deaf to all but a reset.
    Locked,
}

pub(in crate::sim) struct Grbl {
    firmware: Firmware,
    settings: BTreeMap<usize, f64>,
    queue: Queue,
    mode: Mode,
    received: Vec<u8>,
    feed: f64,
    /// What is left of a dwell, which starts once the queue is empty.
    dwell_s: Option<f64>,
    /// FluidNC's config is invalid, or grblHAL's emergency stop is active.
    unfit: bool,
}

impl Grbl {
    pub fn new(firmware: Firmware, blueprint: &Blueprint) -> Grbl {
        let mut settings = BTreeMap::from([(1, 25.0), (3, 0.0), (10, 1.0), (13, 0.0), (20, 0.0), (21, 0.0), (22, 0.0)]);
        settings.insert(11, 0.01);
        for axis in 0..blueprint.board_axes {
            settings.extend([(100 + axis, 250.0), (110 + axis, 500.0), (120 + axis, 10.0)]);
        }
        match firmware {
            // As in most of its example configs.
            Firmware::FluidNc => settings.extend([(20, 1.0), (21, 1.0)]),
            Firmware::GrblHal => settings.extend([(62, 0.0)]),
            _ => {}
        }
        Grbl {
            firmware,
            settings,
            queue: Queue::default(),
            mode: Mode::Ready,
            unfit: blueprint.board_unfit,
            received: Vec::new(),
            feed: 0.0,
            dwell_s: None,
        }
    }

    fn axes(&self) -> usize {
        self.settings.range(100..110).count()
    }

    fn limits(&self) -> [Limits; AXES] {
        let setting = |number: usize| self.settings.get(&number).copied().unwrap_or(1.0);
        std::array::from_fn(|axis| Limits {
            steps_per_unit: setting(100 + axis),
            speed: setting(110 + axis) / 60.0,
            acceleration: setting(120 + axis),
        })
    }

    fn reset(&mut self, world: &mut World, out: &mut Vec<String>) {
        if self.queue.is_moving() {
            out.push("ALARM:3".to_owned());
        }
        let alarmed = self.queue.is_moving() || matches!(self.mode, Mode::Alarm | Mode::Locked) && !self.unfit;
        // The dwell that a reset abandons is acknowledged like one that ended.
        out.extend(self.dwell_s.take().map(|_| "ok".to_owned()));
        self.queue.clear();
        // FluidNC has fetched its next line by now, and runs it after the reset.
        let fetched =
            self.received.iter().position(|&byte| byte == b'\n').filter(|_| self.firmware == Firmware::FluidNc);
        self.received.truncate(fetched.map_or(0, |end| end + 1));
        self.feed = 0.0;
        self.mode = if alarmed { Mode::Alarm } else { Mode::Ready };
        world.board_powered = true;
        let name = match self.firmware {
            Firmware::FluidNc => "Grbl 3.7 [FluidNC v3.7.8 (wifi) '$' for help]",
            Firmware::GrblHal => "GrblHAL 1.1f ['$' or '$HELP' for help]",
            _ => "Grbl 1.1h ['$' for help]",
        };
        out.extend(["", name].into_iter().chain(alarmed.then_some("[MSG:'$H'|'$X' to unlock]")).map(str::to_owned));
    }

    fn report(&self, world: &World) -> String {
        let state = match self.mode {
            Mode::Holding if self.queue.is_moving() => "Hold:1",
            Mode::Holding => "Hold:0",
            Mode::Ready if self.queue.len() > 0 => "Run",
            Mode::Ready => "Idle",
            Mode::Alarm | Mode::Locked => "Alarm",
        };
        let position = |axis: usize| format!("{:.3}", self.queue.steps[axis] as f64 / self.settings[&(100 + axis)]);
        let position: Vec<String> = (0..self.axes()).map(position).collect();
        let closed: String =
            LETTERS.char_indices().filter(|&(axis, _)| world.limit_closed(axis)).map(|(_, letter)| letter).collect();
        let closed = closed + if self.unfit && self.firmware == Firmware::GrblHal { "E" } else { "" };
        let inputs = if closed.is_empty() { closed } else { format!("|Pn:{closed}") };
        format!("<{state}|MPos:{}|FS:0,0{inputs}>", position.join(","))
    }

    /// `Ok(false)` if the answer has to wait.
    fn execute(&mut self, line: &str, world: &mut World, out: &mut Vec<String>) -> Result<bool, u16> {
        if let Some(command) = line.strip_prefix('$') {
            return self.system(command, world, out).map(|()| true);
        }
        let words = words(line).ok_or(2u16)?;
        let value = |wanted: char| words.iter().find(|(letter, _)| *letter == wanted).map(|&(_, value)| value);
        let known = |&(letter, value): &(char, f64)| match letter {
            'G' => [1.0, 4.0, 53.0, 90.0].contains(&value),
            _ => "FP".contains(letter) || LETTERS[..self.axes()].contains(letter),
        };
        match () {
            () if words.is_empty() => return Ok(true),
            () if self.mode == Mode::Alarm => return Err(9),
            () if !words.iter().all(known) => return Err(20),
            () if words.contains(&('G', 4.0)) => self.dwell_s = Some(value('P').ok_or(28u16)?),
            () => {
                self.feed = value('F').or((self.feed > 0.0).then_some(self.feed)).ok_or(22u16)?;
                if self.settings[&20] != 0.0 {
                    self.alarm(world, out);
                } else {
                    self.queue.push(&words, self.feed, self.settings[&11], self.limits());
                }
            }
        }
        Ok(self.dwell_s.is_none())
    }

    /// Such as `/AXES/X/STEPS_PER_MM=10`.
    fn set_by_path(&mut self, command: &str) -> Option<()> {
        let (path, value) = command.split_once('=')?;
        let (axis, key) = path.trim_start_matches("/AXES/").split_once('/')?;
        let number = match key {
            "JUNCTION_DEVIATION_MM" => 11,
            "SOFT_LIMITS" => 20,
            "MOTOR0/HARD_LIMITS" => 21,
            "STEPS_PER_MM" => 100 + LETTERS.find(axis)?,
            "MAX_RATE_MM_PER_MIN" => 110 + LETTERS.find(axis)?,
            "ACCELERATION_MM_PER_SEC2" => 120 + LETTERS.find(axis)?,
            _ => return None,
        };
        self.settings.insert(number, if value == "FALSE" { 0.0 } else { value.parse().ok()? }).map(drop)
    }

    fn system(&mut self, command: &str, world: &mut World, out: &mut Vec<String>) -> Result<(), u16> {
        match command {
            "X" | "C" if self.unfit && self.mode == Mode::Alarm && self.firmware == Firmware::FluidNc => {
                return Err(152);
            }
            "SS" if self.firmware == Firmware::FluidNc => {
                let fault = "[MSG:ERR: Validation error at /machine/axes/Y/motor0: Direction pin must be configured]";
                out.extend(self.unfit.then(|| fault.to_owned()));
            }
            "G" => out.push("[GC:G0 G54 G17 G21 G90 G94 M5 M9 T0 F0 S0]".to_owned()),
            "X" if self.mode == Mode::Alarm => self.mode = Mode::Ready,
            "X" => {}
            _ if self.queue.len() > 0 => return Err(8),
            "$" => out.extend(self.settings.iter().map(|(number, value)| format!("${number}={value:.3}"))),
            "N" => out.extend(["$N0=", "$N1="].map(str::to_owned)),
            "SLP" if self.settings.get(&62) == Some(&0.0) => return Err(3),
            "/STEPPING/IDLE_MS=255" => {}
            _ if command.starts_with('/') && self.firmware == Firmware::FluidNc => {
                self.set_by_path(command).ok_or(3u16)?
            }
            "SLP" => (self.mode, world.board_powered) = (Mode::Locked, false),
            _ => {
                let (number, value) = command.split_once('=').ok_or(3u16)?;
                let number = number.parse().map_err(|_| 3u16)?;
                if self.firmware == Firmware::FluidNc && number >= 20 {
                    return Err(162);
                }
                *self.settings.get_mut(&number).ok_or(3u16)? = value.parse().map_err(|_| 2u16)?;
                world.settings_written.push(command.to_owned());
            }
        }
        Ok(())
    }
}

impl Program for Grbl {
    fn restarts_on_open(&self) -> bool {
        self.firmware == Firmware::Grbl
    }

    fn restart(&mut self, world: &mut World, out: &mut Vec<String>) {
        self.queue = Queue::default();
        self.dwell_s = None;
        self.mode = Mode::Ready;
        self.received.clear();
        self.reset(world, out);
        if self.unfit {
            self.mode = Mode::Alarm;
        }
    }

    fn receive(&mut self, byte: u8, world: &mut World, out: &mut Vec<String>) {
        match (byte, self.mode) {
            (0x18, _) if self.unfit && self.firmware == Firmware::GrblHal => {}
            (0x18, _) => self.reset(world, out),
            (_, Mode::Locked) => {}
            (b'?', _) => out.push(self.report(world)),
            (b'!', Mode::Ready) => {
                tracing::info!("the simulated board got the hold byte");
                self.mode = Mode::Holding;
            }
            (b'!', Mode::Alarm) if self.unfit && self.firmware == Firmware::FluidNc => self.mode = Mode::Holding,
            (b'~', Mode::Holding) if !self.queue.is_moving() => self.mode = Mode::Ready,
            (b'!' | b'~' | 0x80.., _) => {}
            _ if self.received.len() < RECEIVE_BYTES => self.received.push(byte),
            _ => {}
        }
    }

    fn tick(&mut self, world: &mut World, out: &mut Vec<String>) -> bool {
        self.queue.tick(self.mode == Mode::Holding, world);
        if matches!(self.mode, Mode::Holding | Mode::Locked) {
            return self.queue.is_moving();
        }
        if let Some(left_s) = self.dwell_s.filter(|_| self.queue.len() == 0) {
            self.dwell_s = Some(left_s - TICK_S).filter(|left_s| *left_s > 0.0);
            out.extend(self.dwell_s.is_none().then(|| "ok".to_owned()));
        }
        while self.dwell_s.is_none() && self.queue.len() < BLOCKS && self.mode != Mode::Locked {
            let Some(end) = self.received.iter().position(|byte| b"\r\n".contains(byte)) else { break };
            let line: String = self.received.drain(..=end).map(|byte| char::from(byte).to_ascii_uppercase()).collect();
            match self.execute(line.trim(), world, out) {
                Ok(answered) => out.extend(answered.then(|| "ok".to_owned())),
                Err(code) => out.push(format!("error:{code}")),
            }
        }
        self.dwell_s.is_some() || self.queue.len() > 0
    }

    fn alarm(&mut self, world: &mut World, out: &mut Vec<String>) {
        self.queue.clear();
        self.mode = Mode::Locked;
        self.dwell_s = None;
        world.board_powered = false;
        out.extend(["ALARM:1", "[MSG:Reset to continue]"].map(str::to_owned));
    }

    fn noise(&mut self, out: &mut Vec<String>) {
        out.push("o\u{1b}[2J\u{fe}|MP".to_owned());
    }
}
