//! Says where a dataset came from: which subset it is, and which columns were used for what.

use serde_json::{Value, json};

use crate::dataset::{Dataset, Origin, Subset};
use crate::format::{csv_text, listed};

/// One line of sentences, unless there is nothing to say.
pub(crate) fn note(data: &Dataset) -> Option<String> {
    let Origin { key, is_paired_in_order, groups, unused, .. } = data.origin;
    let sentence = |start: &str, columns: &[String]| {
        (!columns.is_empty()).then(|| format!("{start} {}.", listed(columns)))
    };
    let sentences = [
        sentence("Joined on", key),
        is_paired_in_order.then(|| "Rows are paired in order.".into()),
        sentence("Grouped by", groups).filter(|_| !data.groups.is_empty()),
        sentence("Not used:", unused),
    ];
    let sentences: Vec<_> = sentences.into_iter().flatten().collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// Rows as CSV. The columns from `by` on are left out unless some dataset is a subset.
pub(crate) fn csv_with_by<'a>(
    mut rows: Vec<Vec<String>>,
    mut datasets: impl Iterator<Item = &'a Dataset<'a>>,
) -> anyhow::Result<Vec<u8>> {
    if datasets.all(|data| data.subset.is_none()) {
        let kept = rows[0].iter().take_while(|name| *name != "by").count();
        rows.iter_mut().for_each(|row| row.truncate(kept));
    }
    csv_text(rows)
}

/// Adds `by` and `used` to a result.
pub(crate) fn add_to_json(data: &Dataset, result: &mut Value) {
    if let Some(Subset { column, value }) = data.subset {
        result["by"] = json!({"column": column, "value": value});
    }
    let Origin { key, is_paired_in_order, groups, unused, .. } = data.origin;
    result["used"] = json!({
        "key": key,
        "paired_in_order": is_paired_in_order,
        "groups": if data.groups.is_empty() { &[] } else { groups },
        "people": data.people.map(|people| people.column()),
        "left_over": unused,
    });
}
