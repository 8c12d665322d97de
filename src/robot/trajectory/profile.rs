//! Trapezoidal speed along a straight line in joint space.

use crate::robot::Joint;

/// A joint that travels no further than this stands still.
const MIN_MOVE_DEG: f64 = 1e-9;

/// Covers a distance of 1, with every joint within its limits. Speeds are per second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    /// The highest speed allowed. A short move does not reach it.
    pub speed: f64,
    acceleration: f64,
    /// The speeds at which it begins and ends.
    ends: [f64; 2],
}

impl Profile {
    /// `pace` scales the speeds. It begins and ends at the speeds `ends`, or at what the joints can take
    /// up from a standstill. `None` if no joint moves.
    pub fn new<'a>(
        distances_deg: impl IntoIterator<Item = (&'a Joint, f64)>,
        pace: f64,
        ends: [f64; 2],
    ) -> Option<Profile> {
        let moving = distances_deg.into_iter().filter(|(_, distance)| distance.abs() > MIN_MOVE_DEG);
        let limits = moving.map(|(joint, distance)| {
            [pace * joint.speed_deg_s, joint.acceleration_deg_s2, joint.start_speed_deg_s].map(|it| it / distance.abs())
        });
        let [speed, acceleration, start] = limits.reduce(|a, b| [0, 1, 2].map(|at| a[at].min(b[at])))?;
        Some(Profile { speed, acceleration, ends: ends.map(|end| end.max(start).min(speed)) })
    }

    fn peak_speed(&self) -> f64 {
        let [first, last] = self.ends;
        self.speed.min((self.acceleration + (first * first + last * last) / 2.0).sqrt()).max(first).max(last)
    }

    /// The share of the way, and the time, that the ramp takes which begins or ends at `speed`.
    fn ramp(&self, speed: f64) -> (f64, f64) {
        let seconds = (self.peak_speed() - speed) / self.acceleration;
        (seconds * (self.peak_speed() + speed) / 2.0, seconds)
    }

    pub fn seconds(&self) -> f64 {
        let [(up, up_s), (down, down_s)] = self.ends.map(|speed| self.ramp(speed));
        up_s + down_s + (1.0 - up - down) / self.peak_speed()
    }

    /// The speed when `share` of the way is done.
    pub fn speed_at(&self, share: f64) -> f64 {
        let ramped = |from: f64, over: f64| (from * from + 2.0 * self.acceleration * over.max(0.0)).sqrt();
        self.peak_speed().min(ramped(self.ends[0], share)).min(ramped(self.ends[1], 1.0 - share))
    }

    /// When `share` of the way is done.
    pub fn seconds_at(&self, share: f64) -> f64 {
        let [(up, up_s), (down, _)] = self.ends.map(|speed| self.ramp(speed));
        match share {
            _ if share <= up => (self.speed_at(share) - self.ends[0]) / self.acceleration,
            _ if share >= 1.0 - down => self.seconds() - (self.speed_at(share) - self.ends[1]) / self.acceleration,
            _ => up_s + (share - up) / self.peak_speed(),
        }
    }

    /// The share of the way that is done after `seconds`.
    pub fn share_at(&self, seconds: f64) -> f64 {
        let [(up, up_s), (_, down_s)] = self.ends.map(|speed| self.ramp(speed));
        let ramped = |from: f64, seconds: f64| (from + self.acceleration * seconds / 2.0) * seconds;
        let left_s = (self.seconds() - seconds).max(0.0);
        match seconds {
            _ if seconds <= up_s => ramped(self.ends[0], seconds),
            _ if left_s <= down_s => 1.0 - ramped(self.ends[1], left_s),
            _ => up + self.peak_speed() * (seconds - up_s),
        }
    }
}
