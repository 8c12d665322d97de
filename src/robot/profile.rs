//! Trapezoidal speed along a straight line in joint space.

use super::Joint;

/// Covers a distance of 1 from standstill to standstill, with every joint within its limits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    /// The highest speed allowed, per second. A short move does not reach it.
    pub speed: f64,
    acceleration: f64,
}

impl Profile {
    /// `pace` scales the speeds. `None` if no joint moves.
    pub fn new<'a>(distances_deg: impl IntoIterator<Item = (&'a Joint, f64)>, pace: f64) -> Option<Profile> {
        let moving = distances_deg.into_iter().filter(|(_, distance)| distance.abs() > 1e-9);
        moving
            .map(|(joint, distance)| Profile {
                speed: pace * joint.speed_deg_s / distance.abs(),
                acceleration: joint.acceleration_deg_s2 / distance.abs(),
            })
            .reduce(|a, b| Profile { speed: a.speed.min(b.speed), acceleration: a.acceleration.min(b.acceleration) })
    }

    fn peak_speed(&self) -> f64 {
        self.speed.min(self.acceleration.sqrt())
    }

    pub fn seconds(&self) -> f64 {
        1.0 / self.peak_speed() + self.peak_speed() / self.acceleration
    }

    /// The share of the way that it takes to stop from `share` of the way, at most what is left.
    pub fn braking_share(&self, share: f64) -> f64 {
        (self.peak_speed().powi(2) / (2.0 * self.acceleration)).min(share).min(1.0 - share)
    }

    /// When `share` of the way is done.
    pub fn seconds_at(&self, share: f64) -> f64 {
        let ramp = self.braking_share(0.5);
        match share {
            _ if share <= ramp => (2.0 * share / self.acceleration).sqrt(),
            _ if share >= 1.0 - ramp => self.seconds() - (2.0 * (1.0 - share).max(0.0) / self.acceleration).sqrt(),
            _ => (share + ramp) / self.peak_speed(),
        }
    }

    /// The share of the way that is done after `seconds`.
    pub fn share_at(&self, seconds: f64) -> f64 {
        let ramp_s = self.peak_speed() / self.acceleration;
        let left_s = (self.seconds() - seconds).max(0.0);
        match seconds {
            _ if seconds <= ramp_s => self.acceleration * seconds * seconds / 2.0,
            _ if left_s <= ramp_s => 1.0 - self.acceleration * left_s * left_s / 2.0,
            _ => self.peak_speed() * (seconds - ramp_s / 2.0),
        }
    }
}
