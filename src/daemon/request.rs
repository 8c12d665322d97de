//! What the API and the command line may ask of the robot, and the checks that come before motion.

use serde::{Deserialize, Serialize};

use crate::cube::{Cube, parse_moves, patterns, spell};
use crate::failure::Failure;
use crate::pipeline::{Job, Rig};
use crate::robot::Path;
use crate::settings::suggest;
use crate::solve::Method;

/// A job's name is its route, and its fields are the request's body.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "job", content = "body", rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum JobRequest {
    Solve {
        #[serde(default)]
        method: Method,
        /// A correction of a scan that was refused.
        cube: Option<String>,
    },
    Scramble {},
    /// A pattern's name, or any cube.
    Pattern {
        pattern: String,
    },
    Moves {
        moves: String,
    },
    Scan {},
    Calibrate {},
}

impl JobRequest {
    pub fn job(&self) -> Result<Job, Failure> {
        Ok(match self {
            JobRequest::Solve { method, cube } => {
                Job::Solve { method: *method, known: cube.as_deref().map(str::parse).transpose()? }
            }
            JobRequest::Scramble {} => Job::Scramble(Cube::random(&mut rand::rng())),
            JobRequest::Pattern { pattern } => Job::Pattern(match patterns::named(pattern) {
                Some(cube) => cube,
                None if pattern.chars().count() < 40 => {
                    let remedy = suggest(pattern, patterns::NAMES.as_ref());
                    return Err(Failure::new("syntax", format!("there is no pattern {pattern:?}; {remedy}")));
                }
                None => pattern.parse()?,
            }),
            JobRequest::Moves { moves } => Job::Moves(Job::checked_moves(parse_moves(moves)?)?),
            JobRequest::Scan {} => Job::Scan,
            JobRequest::Calibrate {} => Job::Calibrate,
        })
    }
}

/// One joint to a position or by a distance, or else one step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Jog {
    pub joint: Option<String>,
    pub to_deg: Option<f64>,
    pub by_deg: Option<f64>,
    /// A step's name, such as `flip`, or what it does to the cube, such as `D'`.
    pub step: Option<String>,
}

impl Jog {
    pub fn path(&self, rig: &Rig) -> Result<Path, Failure> {
        let (mechanism, at, pace) = (rig.mechanism(), rig.motors.joints().at, rig.careful_pace());
        let unknown = |what: &str, typed: &str, known: &[&str]| {
            Failure::new("syntax", format!("there is no {what} {typed:?} here; {}", suggest(typed, known)))
        };
        match (&self.joint, self.to_deg.xor(self.by_deg), &self.step) {
            (Some(name), Some(degrees), None) => {
                let names: Vec<&str> = mechanism.joints().iter().map(|joint| joint.name.as_str()).collect();
                let joint = names.iter().position(|known| known.eq_ignore_ascii_case(name));
                let joint = joint.ok_or_else(|| unknown("joint", name, &names))?;
                let goal = degrees + self.by_deg.map_or(0.0, |_| at[joint]);
                Path::jog(mechanism, &at, joint, goal, pace)
                    .map_err(|why| Failure::new("unsafe", format!("{why}; nothing moved")))
            }
            (None, None, Some(name)) => {
                let stance = mechanism.stance_at(&at);
                let between = || Failure::new("unsafe", "the joints are between two positions; reset first");
                let steps = mechanism.steps_from(stance.ok_or_else(between)?);
                let mut names: Vec<&str> = steps.iter().map(|step| step.name).collect();
                names.sort_unstable();
                names.dedup();
                let step =
                    steps.iter().find(|step| step.name.eq_ignore_ascii_case(name) || spell(&step.effect) == *name);
                Ok(Path::of_steps(mechanism, &at, &[step.ok_or_else(|| unknown("step", name, &names))?], pace))
            }
            _ => Err(Failure::new("syntax", "give a `joint` with either `to_deg` or `by_deg`, or else a `step`")),
        }
    }
}
