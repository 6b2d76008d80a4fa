//! Lends what was read to the analysis.

use ordeval_analysis::{Caller, Dataset, Origin, People, Subset, System};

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
        people: series.people.as_ref().map(|people| People::new(&people.column, &people.of_row)),
        subset: series.by.as_ref().map(|by| Subset { column: &by.column, value: &by.value }),
        origin: Origin {
            key: &series.key_columns,
            is_paired_in_order: series.is_paired_in_order,
            groups: &series.group_columns,
            may_be_subjects: series.may_be_subjects,
            unused: &series.unused_columns,
        },
        time_step: series.time_step,
        gaps: &series.gaps,
        scale: series.scale,
        remarks: &series.remarks,
        missing_truth: series.missing_truth,
        bad_truth: series.bad_truth,
        duplicates: series.duplicates,
        caller: Caller::Command,
    }
}
