//! The tables, as text and as JSON.

use serde_json::{Value, json};

use super::classes;
use super::matrix::{MEASURES, Matrix, MeasureValues};
use super::study::Study;
use crate::format::{self, aligned, amount, counted, figure, label, printable};
use crate::origin;

/// Both tables, and their notes.
pub fn text(study: &Study) -> String {
    let Study { data, subsets, .. } = study;
    let taken = counted(subsets.taken as usize, "subset");
    let among = counted(subsets.subjects, study.noun);
    let which = if subsets.is_exhaustive() {
        format!("all {taken} of {} of {among}", subsets.size)
    } else {
        format!("{taken} of {} of {among}, drawn with seed {}", subsets.size, subsets.seed)
    };
    let name = printable(&data.title(&format!("{} against {}", study.system.name, data.name)));
    let mut text = format!("{name}: Pearson's r between measures, over {which}\n\n");
    text += &table("values", &study.regression);
    if let Some((scale, matrix)) = &study.classification {
        let kind = if scale.bands().is_none() { "levels" } else { "bands" };
        text += &format!("\n{}", table(&format!("{} {kind}", classes::count(scale)), matrix));
    }
    let notes: Vec<_> = origin::note(data).into_iter().chain(remarks(study)).collect();
    text + &format::notes(&notes)
}

fn table(title: &str, matrix: &Matrix) -> String {
    let names = matrix.columns.each_ref().map(|column| label(column.measure));
    let heading = names.iter().map(|name| name.replace("Kendall ", "").replace("kappa l", "l"));
    let mut rows = vec![[title.into()].into_iter().chain(heading).collect::<Vec<_>>()];
    rows[0].extend(["least".into(), "most".into()]);
    let mut notes = Vec::new();
    for (row, (name, own)) in names.into_iter().zip(&matrix.columns).enumerate() {
        if let Some(reason) = own.reason {
            let subsets = counted(own.undefined as usize, "subset");
            notes.push(format!(
                "{name} is undefined in {subsets}, which its correlations omit: {reason}."
            ));
        }
        if own.is_constant() {
            notes.push(format!("{name} does not vary, so it has no correlation."));
        }
        let cell = |column| matrix.correlation(row, column).map_or("-".into(), figure);
        let range = own.range.map_or(["-".into(), "-".into()], |(a, b)| [a, b].map(amount));
        rows.push([name].into_iter().chain((0..MEASURES).map(cell)).chain(range).collect());
    }
    aligned(&rows) + &format::notes(&notes)
}

fn remarks(study: &Study) -> Vec<String> {
    let (data, system) = (study.data, study.system);
    let unusable = data.missing_truth + data.bad_truth + system.skipped;
    let mut remarks = data.remarks.to_vec();
    remarks.extend(format::count_notes(&[
        (unusable, "Left out", "row", "with no usable truth or prediction"),
        (data.duplicates + system.duplicates, "Skipped", "row", "with a repeated key"),
        (system.filled, "Filled in", "prediction", "with the value of --fill"),
        (system.without_truth, "Ignored", "prediction", "with no truth"),
    ]));
    match (&data.scale, &study.classification) {
        (Some(_), Some(_)) => {}
        (None, Some((scale, _))) => remarks.push(format!(
            "Took each whole number from {} to {} as a class. For severity bands, give --scale.",
            scale.min(),
            scale.max()
        )),
        (None, None) => remarks.push("For the class measures, give --scale.".into()),
        (Some(_), None) => remarks.push(format!(
            "For the class measures, give --bands or at most {} --levels.",
            classes::MOST
        )),
    }
    remarks.extend(study.classification.as_ref().map(|_| format::ROUNDING_NOTE.into()));
    if !study.subsets.is_exhaustive() {
        remarks.push(format!(
            "Drawing adds a standard error of roughly {:.3} to an r near 0; --max-subsets draws more.",
            (study.subsets.taken as f64).sqrt().recip()
        ));
    }
    remarks
}

/// The studies as JSON.
pub fn json(studies: &[Study]) -> Value {
    let result = |study: &Study| {
        let Study { data, subsets, classification, .. } = study;
        let mut result = json!({
            "truth": data.name,
            "prediction": study.system.name,
            "n": data.truth.len(),
            "subjects": subsets.subjects,
            "subset": subsets.size,
            "subsets": subsets.taken,
            "possible_subsets": subsets.possible,
            "exhaustive": subsets.is_exhaustive(),
            "seed": (!subsets.is_exhaustive()).then_some(subsets.seed),
            "classes": classification.as_ref().map(|(scale, _)| classes::count(scale)),
            "regression": table_json(&study.regression),
            "classification": classification.as_ref().map(|(_, matrix)| table_json(matrix)),
            "remarks": remarks(study),
        });
        origin::add_to_json(data, &mut result);
        result
    };
    json!({"schema": 1, "results": studies.iter().map(result).collect::<Value>()})
}

fn table_json(matrix: &Matrix) -> Value {
    let measure = |(row, own): (usize, &MeasureValues)| {
        let cell = |(column, other): (usize, &MeasureValues)| {
            let subsets = matrix.subsets(row, column);
            let cell = match matrix.correlation(row, column) {
                Ok(value) => json!({"value": value, "subsets": subsets}),
                Err(reason) => json!({"value": null, "reason": reason, "subsets": subsets}),
            };
            (other.measure.key(), cell)
        };
        let mut entry = json!({
            "least": own.range.map(|range| range.0),
            "most": own.range.map(|range| range.1),
            "undefined": own.undefined,
            "with": matrix.columns.iter().enumerate().map(cell).collect::<Value>(),
        });
        own.reason.inspect(|reason| entry["reason"] = reason.to_string().into());
        (own.measure.key(), entry)
    };
    matrix.columns.iter().enumerate().map(measure).collect()
}
