//! `/metrics`, for Prometheus.

use std::fmt::{Display, Write};
use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ordeval::prometheus::{self, Instance, RULE_FAMILIES};
use ordeval::{Config, Evaluator, Scale};

use super::alarms;
use super::server;
use super::session::Session;
use super::state::Saver;
use super::stream::Stream;

const OWN_LABELS: [&str; 5] = ["truth", "prediction", "scale", "scope", "rule"];

type Labels<'a> = Vec<(&'a str, &'a str)>;

/// Starts the server, and gives the address that it got.
pub(super) fn serve(
    address: SocketAddr,
    labels: Vec<(String, String)>,
    saver: Saver,
) -> Result<SocketAddr> {
    check(&labels)?;
    // Prometheus takes a counter that falls for one that began again from zero. So it sees only
    // what has been saved, which no kill takes back. A failed save shows in a metric of its own.
    let page = move || saver.read_and_save(|session| exposition(session, &labels))?.0;
    server::start(address, Arc::new(page)).with_context(|| format!("cannot listen on {address}"))
}

fn borrowed(labels: &[(String, String)]) -> Labels<'_> {
    labels.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()
}

fn check(labels: &[(String, String)]) -> Result<()> {
    let config = Config::new(Scale::PHQ8).without_ranks();
    let mut memory = vec![0; config.words()];
    let labels = [borrowed(labels), OWN_LABELS.map(|name| (name, "")).into()].concat();
    ensure!(
        prometheus::length(&[Instance::new(&*Evaluator::init(&mut memory, &config)?, &labels)])
            .is_ok(),
        "--label takes up to 11 different names of letters, digits and underscores, other than {}, le and quantile",
        OWN_LABELS.join(", ")
    );
    Ok(())
}

fn exposition(session: &Session, labels: &[(String, String)]) -> Result<String> {
    // The sums are counted from the scale's minimum, so only like scales may be pooled.
    let scale = format!("{}..{}", session.scales[0].min(), session.scales[0].max());
    let common = borrowed(labels);
    let of_stream = |stream| stream_labels(stream, &scale, &common);
    let mut scopes = Vec::new();
    for stream in &session.streams {
        for (scope, name) in stream.scopes()?.into_iter().zip(["window", "total"]) {
            scopes.push((scope, [of_stream(stream), vec![("scope", name)]].concat()));
        }
    }
    let instances: Vec<_> =
        scopes.iter().map(|(scope, labels)| Instance::new(*scope, labels)).collect();
    let mut bytes = vec![0; prometheus::length(&instances)?];
    prometheus::write(&instances, &mut bytes)?;
    let mut text = String::from_utf8(bytes)?;

    let failing = session.is_save_failing.into();
    for (name, help, value) in [
        ("rows_total", "Rows read.", session.rows),
        ("unreadable_rows_total", "Rows that could not be read.", session.unreadable),
        ("lines_since_row", "Lines read since the last row.", session.lines_since_row),
        ("state_save_failing", "1 if the last save of the state failed.", failing),
    ] {
        family(&mut text, name, help, [(braced(&common), value)])?;
    }
    let streams = || session.streams.iter();
    let missing = streams().map(|stream| (braced(&of_stream(stream)), stream.missing_truth));
    family(&mut text, "missing_truth_total", "Rows with no truth.", missing)?;
    let mut rules = Vec::new();
    for stream in streams() {
        for ((name, raised, reading), rule) in stream.verdicts().zip(stream.monitor.rules()) {
            let labels = braced(&[&of_stream(stream)[..], &[("rule", &name[..])]].concat());
            let threshold = alarms::reading(&rule, rule.threshold);
            rules.push((labels, [Some(u8::from(raised).into()), reading.ok(), Some(threshold)]));
        }
    }
    for (place, [name, help]) in RULE_FAMILIES.into_iter().enumerate() {
        let values =
            rules.iter().filter_map(|(labels, values)| Some((labels.clone(), values[place]?)));
        family::<f64>(&mut text, name, help, values)?;
    }
    Ok(text)
}

fn stream_labels<'a>(stream: &'a Stream, scale: &'a str, common: &Labels<'a>) -> Labels<'a> {
    let [truth, prediction] = &stream.names;
    let own = [("truth", &truth[..]), ("prediction", &prediction[..]), ("scale", scale)];
    [&common[..], &own].concat()
}

fn braced(labels: &[(&str, &str)]) -> String {
    let one = |(name, value): &(&str, &str)| {
        let value = value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        format!("{name}=\"{value}\"")
    };
    let labels: Vec<_> = labels.iter().map(one).collect();
    if labels.is_empty() { String::new() } else { format!("{{{}}}", labels.join(",")) }
}

fn family<T: Display>(
    text: &mut String,
    name: &str,
    help: &str,
    samples: impl IntoIterator<Item = (String, T)>,
) -> std::fmt::Result {
    let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
    writeln!(text, "# HELP ordeval_{name} {help}\n# TYPE ordeval_{name} {kind}")?;
    samples
        .into_iter()
        .try_for_each(|(labels, value)| writeln!(text, "ordeval_{name}{labels} {value}"))
}
