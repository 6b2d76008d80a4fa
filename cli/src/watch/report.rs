//! The session as JSON lines, and as a closing table.

use std::time::SystemTime;

use anyhow::Result;
use ordeval::Evaluator;
use ordeval_analysis::format::label;
use serde_json::{Value, json};

use super::session::Session;
use super::stream::Stream;
use crate::output::{self, aligned, count_notes, counted, json_value, printable};
use crate::snapshots::{
    MAIN_MEASURES, TauBounds, cell, counter_notes, counters_json, is_binned, kept, measures_json,
};

/// Seconds since 1970, to the millisecond.
pub(super) fn unix_time() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0.0, |time| time.as_millis() as f64 / 1000.0)
}

/// One line of output: the fields that every line has, and then `fields`.
pub(super) fn line(event: &str, fields: Value) -> String {
    let mut line = json!({"schema": 1, "event": event, "time": unix_time()});
    if let (Some(line), Value::Object(fields)) = (line.as_object_mut(), fields) {
        line.extend(fields);
    }
    format!("{line}\n")
}

pub(super) fn scores(session: &Session, event: &str) -> Result<String> {
    let results = session.streams.iter().map(stream_json).collect::<Result<Vec<_>>>()?;
    let (rows, unreadable) = (session.rows, session.unreadable);
    let mut fields = json!({"rows": rows, "unreadable_rows": unreadable, "skipped_lines": session.skipped_lines});
    // `json!` would copy the whole tree at each level.
    fields["results"] = results.into();
    Ok(line(event, fields))
}

fn stream_json(stream: &Stream) -> Result<Value> {
    let [window, total] = stream.scopes()?;
    let mut counts = counters_json(total.counters());
    counts["missing_truth"] = stream.missing_truth.into();
    let alarms = stream.verdicts().map(|(rule, raised, reading)| {
        let mut alarm = json_value(reading);
        alarm["raised"] = raised.into();
        (rule, alarm)
    });
    Ok(Value::from_iter([
        ("truth", json!(stream.names[0])),
        ("prediction", json!(stream.names[1])),
        ("window", scope_json(window)),
        ("total", scope_json(total)),
        ("counts", counts),
        ("alarms", alarms.collect()),
    ]))
}

fn scope_json(scope: &Evaluator) -> Value {
    let measures = measures_json(scope.config().scale(), |measure| scope.measure(measure));
    Value::from_iter([
        ("n", scope.count().into()),
        ("ranks_binned", is_binned(scope.binning()).into()),
        ("measures", TauBounds::of(scope, scope.binning()).added_to(measures)),
    ])
}

/// The main measures over the window and in total, under a heading.
pub(super) fn table(stream: &Stream) -> Result<Vec<Vec<String>>> {
    let [window, total] = stream.scopes()?;
    let bounds = [window, total].map(|scope| TauBounds::of(scope, scope.binning()));
    let mut rows = vec![
        ["", "window", "total"].map(String::from).to_vec(),
        vec!["samples".into(), window.count().to_string(), total.count().to_string()],
    ];
    let values = kept(&MAIN_MEASURES, total.config().scale(), |measure| total.measure(measure));
    for (measure, value) in values {
        rows.push(vec![label(measure), cell(window.measure(measure)), cell(value)]);
        rows.extend(TauBounds::rows_after(measure, &bounds));
    }
    Ok(rows)
}

/// Sentences on the rows that were not scored.
pub(super) fn notes(session: &Session, stream: &Stream) -> Result<Vec<String>> {
    let mut notes = count_notes(&[
        (session.unreadable as usize, "Skipped", "row", "that could not be read"),
        (session.skipped_lines as usize, "Skipped", "line", "of other text"),
        (stream.missing_truth as usize, "Saw", "row", "with no truth"),
    ]);
    notes.extend(counter_notes(stream.scopes()?[1].counters()));
    Ok(notes)
}

/// What stays on the terminal when the dashboard has gone.
pub(super) fn summary(session: &Session) -> Result<String> {
    let one = |stream: &Stream| {
        let mut notes = notes(session, stream)?;
        let raised = stream.verdicts().filter(|(_, raised, _)| *raised);
        notes.extend(raised.map(|(rule, ..)| format!("The alarm {rule} is raised.")));
        let (title, rows) = (printable(&stream.title()), counted(session.rows as usize, "row"));
        Ok(format!("{title}: {rows}\n\n{}{}", aligned(&table(stream)?), output::notes(&notes)))
    };
    Ok(session.streams.iter().map(one).collect::<Result<Vec<_>>>()?.join("\n"))
}
