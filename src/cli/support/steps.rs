//! A plan as people read it.

use crate::records::PlannedStep;

/// The moves, the steps in rows, and the total time.
pub(crate) fn describe(moves: &str, steps: &[PlannedStep]) -> String {
    if steps.is_empty() {
        return "Nothing to turn.".to_owned();
    }
    let width = steps.iter().map(|step| step.name.len() + step.turn.len() + 3).fold(14, usize::max);
    let cell = |step: &PlannedStep| format!("{:<width$}", format!("{} {}", step.name, step.turn));
    let rows: Vec<String> = steps.chunks(6).map(|row| row.iter().map(cell).collect::<String>()).collect();
    let rows: String = rows.iter().map(|row| format!("  {}\n", row.trim_end())).collect();
    let seconds = f64::from(steps.iter().map(|step| step.ms).sum::<u32>()) / 1e3;
    format!(
        "{moves}\n{rows}{} moves in {} steps, {seconds:.2} s at full speed",
        moves.split_whitespace().count(),
        steps.len()
    )
}
