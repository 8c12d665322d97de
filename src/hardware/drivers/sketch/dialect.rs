//! How one maker's sketch wants its turns spelt, and what it answers: its keys in `[board]`.

use std::collections::BTreeSet;

use crate::cube::{Face, FaceMove, Orientation, parse_moves};
use crate::settings::{Invalid, Section, Whole};

pub(super) const KEYS: &[&str] = &[
    "suffixes",
    "names",
    "between",
    "between_together",
    "line",
    "steps_per_line",
    "ready",
    "done",
    "stop",
    "stopped",
    "release",
];

const TURNS: &str = "{turns}";
const COUNT: &str = "{count}";
const LONGEST_TEXT: usize = 100;

/// The turns of one step: one face, or two opposite ones at once.
pub(crate) type Turns = Vec<FaceMove>;

/// A text that is empty is not sent, or not waited for.
#[derive(Clone)]
pub(crate) struct Dialect {
    /// After a face's letter, for one, two and three quarter turns clockwise.
    suffixes: [String; 3],
    /// The sketch's own words, by the turns in their usual order.
    names: Vec<(Turns, String)>,
    between: String,
    between_together: String,
    pub line: String,
    pub steps_per_line: usize,
    pub ready: String,
    pub done: String,
    pub stop: String,
    pub stopped: String,
    pub release: String,
}

fn in_order(mut turns: Turns) -> Turns {
    turns.sort_by_key(|turn| turn.face().index());
    turns
}

fn text(table: &Section, key: &str, usual: &str) -> Result<String, Invalid> {
    match table.get::<String>(key)?.unwrap_or_else(|| usual.to_owned()) {
        long if long.len() > LONGEST_TEXT => table.refuse(key, format!("may have at most {LONGEST_TEXT} characters")),
        text if text.contains("\\n") || text.contains("\\r") => {
            table.refuse(key, "has a backslash where a line end seems meant; put it in double quotes, as \"\\n\"")
        }
        text => Ok(text),
    }
}

fn names(table: &Section) -> Result<Vec<(Turns, String)>, Invalid> {
    let mut names: Vec<(Turns, String)> = Vec::new();
    for key in table.names() {
        let (held, turns) = Orientation::HOME.after_all(&parse_moves(key).unwrap_or_default());
        let is_step = match turns[..] {
            [_] => true,
            [one, other] => one.face().opposite() == other.face(),
            _ => false,
        };
        let turns = in_order(turns);
        let name = text(table, key, "")?;
        if !is_step || held != Orientation::HOME {
            return table.refuse(key, "must be a turn of one face or of two opposite ones, such as R2 or \"U D'\"");
        }
        if name.is_empty() || names.iter().any(|(known, word)| *known == turns || *word == name) {
            return table.refuse(key, "must give turns and a name that no other entry has");
        }
        names.push((turns, name));
    }
    Ok(names)
}

impl Dialect {
    pub fn read(board: &Section) -> Result<Dialect, Invalid> {
        let between = text(board, "between", " ")?;
        let stop = text(board, "stop", "")?;
        // Nothing calls back a line that a sketch without a stop has got, so it gets one step at a time.
        let usual_steps = Whole(if stop.is_empty() { 1 } else { 40 });
        let dialect = Dialect {
            suffixes: board.get("suffixes")?.unwrap_or(["", "2", "'"].map(str::to_owned)),
            names: names(&board.table("names")?)?,
            between_together: text(board, "between_together", &between)?,
            between,
            line: text(board, "line", "{turns}\n")?,
            steps_per_line: board.get("steps_per_line")?.unwrap_or(usual_steps).0,
            ready: text(board, "ready", "")?.trim().to_owned(),
            done: text(board, "done", "")?.trim().to_owned(),
            stop,
            stopped: text(board, "stopped", "")?.trim().to_owned(),
            release: text(board, "release", "")?,
        };
        Invalid::unless_within(&board.key("steps_per_line"), dialect.steps_per_line as f64, 1.0, 1_000.0)?;
        let suffixes = BTreeSet::from_iter(&dialect.suffixes);
        match () {
            () if !board.has("done") => board.refuse(
                "done",
                "is missing; it must say how the sketch's answer begins once it has made its turns, or be \"\" if it gives none",
            ),
            () if dialect.line.matches(TURNS).count() != 1 => {
                board.refuse("line", format!("must have {TURNS} once, where the turns go"))
            }
            () if suffixes.len() < 3 => board.refuse("suffixes", "must be three different texts"),
            () => Ok(dialect),
        }
    }

    /// A turn of `face` that has no name, if others have one.
    pub(super) fn unnamed(&self, face: Face) -> Option<FaceMove> {
        let mut turns = FaceMove::ALL.into_iter().filter(|turn| turn.face() == face);
        turns.find(|&turn| !self.names.is_empty() && self.name(&[turn]).is_none())
    }

    fn name(&self, turns: &[FaceMove]) -> Option<String> {
        self.names.iter().find(|(known, _)| known == turns).map(|(_, name)| name.clone())
    }

    /// The sketch's word for one step.
    pub fn word(&self, turns: &[FaceMove]) -> String {
        let turns = in_order(turns.to_vec());
        let spelt = |&turn: &FaceMove| {
            let suffix = &self.suffixes[usize::from(turn.quarters()) - 1];
            self.name(&[turn]).unwrap_or_else(|| format!("{}{suffix}", turn.face()))
        };
        self.name(&turns).unwrap_or_else(|| Vec::from_iter(turns.iter().map(spelt)).join(&self.between_together))
    }

    /// `template` with some steps in it.
    pub(super) fn fill(&self, template: &str, steps: &[Turns]) -> String {
        let words = Vec::from_iter(steps.iter().map(|turns| self.word(turns))).join(&self.between);
        template.replace(COUNT, &steps.iter().map(Vec::len).sum::<usize>().to_string()).replace(TURNS, &words)
    }
}
