//! Lends what was read to the analysis.

use ordeval_analysis::{Dataset, System};

use crate::input::Series;

/// A dataset for each series.
pub(crate) fn datasets(series: &[Series]) -> Vec<Dataset<'_>> {
    series.iter().map(dataset).collect()
}

fn dataset(series: &Series) -> Dataset<'_> {
    let systems = series.systems.iter().map(|system| System {
        name: &system.name,
        values: &system.values,
        skipped: system.skipped,
        filled: system.filled,
        without_truth: system.without_truth,
        duplicates: system.duplicates,
    });
    Dataset {
        name: &series.name,
        truth: &series.truth,
        systems: systems.collect(),
        groups: &series.groups,
        is_one_row_a_person: series.is_one_row_a_person,
        time_step: series.time_step,
        gaps: &series.gaps,
        scale: series.scale,
        remarks: &series.remarks,
        missing_truth: series.missing_truth,
        bad_truth: series.bad_truth,
        duplicates: series.duplicates,
    }
}
