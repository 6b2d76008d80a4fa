//! The confusion matrix of one system.

use ordeval::Evaluator;

/// Past this many levels with no bands, a matrix would swamp the results.
const MOST_CLASSES: u32 = 64;

/// By band if the scale has bands, and otherwise by level.
#[derive(Clone, Debug)]
pub struct Confusion {
    /// The value at which each class starts.
    pub starts: Vec<f32>,
    /// A row for each true class, and a column for each predicted one.
    pub counts: Vec<u64>,
}

impl Confusion {
    /// There is none if the classes are too many.
    pub(super) fn of(evaluator: &Evaluator) -> Option<Self> {
        let scale = evaluator.config().scale();
        let (classes, firsts) = if scale.bands().is_none() {
            (evaluator.by_level(), Vec::from_iter(0..scale.levels()))
        } else {
            let ranges = scale.bands().ranges(scale.levels());
            (evaluator.by_band(), ranges.iter().map(|range| range.start).collect())
        };
        if firsts.len() > MOST_CLASSES as usize {
            return None;
        }
        let mut counts = vec![0; firsts.len() * firsts.len()];
        classes.ok()?.matrix(&mut counts).ok()?;
        let start = |level| f64::from(scale.min()) + f64::from(level) * scale.level_width();
        Some(Self { starts: firsts.into_iter().map(|level| start(level) as f32).collect(), counts })
    }
}
