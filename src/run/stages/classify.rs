//! The classify stage: from a scan to a cube, or to the reason why it shows none.

use crate::cube::Cube;
use crate::run::tools::journal::Journal;
use crate::run::tools::progress::RunStage;
use crate::run::tools::shot::Scan;
use crate::vision::{self, Calibration, Reading, Refusal};

/// `correction` is what a person says that the cube is, in any orientation. It counts only for a
/// scan that cannot be read by itself.
pub(crate) fn classify(
    journal: &Journal,
    scan: &Scan,
    calibration: &Calibration,
    correction: Option<Cube>,
) -> Result<Reading, Refusal> {
    let _stage = journal.enter(RunStage::Classify);
    let look = scan.look();
    let corrected = || vision::confirm(&look, &correction?, calibration);
    let verdict = vision::classify(&look, calibration).or_else(|refusal| corrected().ok_or(refusal.of_robot()));
    journal.progress().verdict = Some(verdict.clone());
    verdict
}
