//! Prometheus text: its form, its values, and the queries that the manual gives for it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use crate::common::Owned;
use crate::saved::{fed, mixed_samples};
use ordeval::prometheus::{self, Instance, MAX_INSTANCES, MAX_LABEL_LENGTH, MAX_LABELS};
use ordeval::{Config, Measure, Result, Scale, Status, Summaries, Totals};

const CONFIG: Config = Config::new(Scale::PHQ8);

fn text(instances: &[Instance<'_>]) -> Result<String> {
    let mut buffer = vec![0; prometheus::length(instances)?];
    assert_eq!(prometheus::write(instances, &mut buffer[1..]), Err(Status::ShortBuffer));
    assert_eq!(prometheus::write(instances, &mut buffer), Ok(buffer.len()));
    Ok(String::from_utf8(buffer).unwrap())
}

/// Each series' value. Every family must come once, as its HELP, its TYPE and then its series.
fn parse(text: &str) -> BTreeMap<&str, f64> {
    let (mut families, mut series) = (BTreeSet::new(), BTreeMap::new());
    for family in text.split("# HELP ").skip(1) {
        let (name, mut lines) = (family.split(' ').next().unwrap(), family.lines().skip(1));
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        assert_eq!(lines.next(), Some(&*format!("# TYPE {name} {kind}")));
        assert!(families.insert(name) && lines.clone().count() > 0);
        for (key, value) in lines.map(|line| line.rsplit_once(' ').unwrap()) {
            assert_eq!(key.split('{').next(), Some(name));
            assert_eq!(series.insert(key, value.parse().unwrap()), None);
        }
    }
    series
}

/// An exposition with every family, awkward labels, and very large and small values.
fn varied() -> String {
    let (stream, empty) = (fed(CONFIG, &mixed_samples(0, 60)), Owned::new(CONFIG));
    let window = fed(CONFIG.with_window(20), &mixed_samples(1, 60));
    let [large, small] = [1e20, 1e-19].map(|max| {
        fed(Config::new(Scale::continuous(0.0, max, 4)), &[(0.0, max), (max / 2.0, 0.0)])
    });
    let mut memory = vec![0; CONFIG.totals_words()];
    let fleet = Totals::init(&mut memory, &CONFIG).unwrap();
    fleet.merge(&stream).and(fleet.merge(&window)).and(fleet.merge(&empty)).unwrap();
    let text = text(&[
        Instance::new(&*empty, &[("id", "a\"b\\c\nd é")]),
        Instance::new(&*stream, &[]),
        Instance::new(&*window, &[("id", "window"), ("_Model2", "v3"), ("unset", "")]),
        Instance::new(&*large, &[("id", "large")]),
        Instance::new(&*small, &[("id", "small")]),
        Instance::new(&*fleet, &[("id", "fleet")]),
    ])
    .unwrap();

    let series = parse(&text);
    let value = |name: &str, labels: &str| series.get(&*format!("ordeval_{name}{labels}")).copied();
    let of_fleet = |prefix: &str, key: &str| value(&format!("{prefix}{key}"), r#"{id="fleet"}"#);
    for measure in Measure::ALL {
        let key = &*measure.key().replace("tau_", "tau").replace("somers_d", "somersd");
        let mean = fleet.mean(measure).ok();
        assert_eq!(value(key, ""), stream.measure(measure).ok());
        assert_eq!(value(key, r#"{id="window",_Model2="v3"}"#), window.measure(measure).ok());
        assert_eq!(value(key, r#"{id="large"}"#), large.measure(measure).ok());
        assert_eq!(value(key, r#"{id="small"}"#), small.measure(measure).ok());
        assert_eq!(value(key, r#"{id="a\"b\\c\nd é"}"#), None);
        assert_eq!(of_fleet("", key), fleet.pooled(measure).ok());
        assert_eq!(of_fleet("device_mean_", key), mean.map(|mean| mean.value));
        assert_eq!(of_fleet("devices_with_", key), Some(2.0));
        assert_eq!(of_fleet("within_device_", key), fleet.within(measure).ok());
    }
    for (labels, bounds) in
        [("", stream.kendall_bounds()), (r#"{id="fleet"}"#, fleet.kendall_bounds())]
    {
        let found = ["kendall_taub_low", "kendall_taub_high"].map(|name| value(name, labels));
        assert_eq!(found, bounds.map(|bounds| [Some(bounds.low), Some(bounds.high)]).unwrap());
    }
    assert_eq!(value("samples", r#"{id="a\"b\\c\nd é"}"#), Some(0.0));
    assert_eq!((of_fleet("devices", ""), value("devices", "")), (Some(3.0), None));
    text
}

#[test]
fn several_instances_share_each_family_and_values_read_back_exactly() {
    assert!(!varied().contains("NaN\n"));
}

#[test]
fn the_last_of_many_instances_reads_as_the_first() {
    let evaluator = Owned::of(Scale::PHQ8, &[1.0, 5.0, 9.0, 20.0], &[2.0, 3.0, 14.0, 12.5]);
    let mut words = vec![0; CONFIG.totals_words()];
    let totals = Totals::init(&mut words, &CONFIG).unwrap();
    totals.merge(&evaluator).unwrap();
    let names: Vec<_> = (0..100).map(|index| index.to_string()).collect();
    let labels: Vec<_> = names.iter().map(|name| [("n", name.as_str())]).collect();
    for source in [prometheus::Source::from(&*evaluator), (&*totals).into()] {
        let instances: Vec<_> = labels.iter().map(|labels| Instance::new(source, labels)).collect();
        let text = text(&instances).unwrap();
        let series = parse(&text);
        let of = |label: &str| -> Vec<_> {
            let own = series.iter().filter_map(|(key, &v)| Some((key.strip_suffix(label)?, v)));
            own.collect()
        };
        assert_eq!(of(r#"{n="0"}"#), of(r#"{n="99"}"#));
        assert!(of(r#"{n="99"}"#).contains(&("ordeval_mae", 3.875)));
    }
}

#[test]
fn sums_count_from_the_scales_minimum_and_refusals_are_counters() {
    let samples = [(2.0, 3.5), (4.0, 3.0), (9.0, 1.0), (0.5, 1.0), (2.0, f32::NAN)];
    let evaluator = fed(Config::new(Scale::ordinal(1, 7)), &samples);
    let text = text(&[Instance::new(&*evaluator, &[])]).unwrap();
    let lines: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("ordeval_")).collect();
    let expected = [
        "samples 2",
        "bad_truth_total 2",
        "bad_predictions_total 1",
        "wild_predictions_total 0",
        "sum_of_truth 4",
        "sum_of_predictions 4.5",
        "sum_of_absolute_errors 2.5",
        "sum_of_squared_truth 10",
        "sum_of_squared_predictions 10.25",
        "sum_of_squared_errors 3.25",
        "ranks_binned 1",
        "mse 1.625",
    ];
    assert_eq!(lines[..expected.len()], expected);
}

#[test]
fn tau_has_bounds_even_where_it_is_refused() {
    // Every pair is in order, but all the predictions share one fixed bin.
    let samples: Vec<_> = (0..25u8).map(|at| (at.into(), 7.0 + f32::from(at) / 100.0)).collect();
    let evaluator = fed(CONFIG.with_fixed_bins(), &samples);
    assert_eq!(evaluator.kendall_tau_b(), Err(Status::BinsTooCoarse));
    let text = text(&[Instance::new(&*evaluator, &[])]).unwrap();
    let series = parse(&text);
    let found = ["", "_low", "_high"].map(|end| series.get(&*format!("ordeval_kendall_taub{end}")));
    assert_eq!(found, [None, Some(&-1.0), Some(&1.0)]);
}

#[test]
fn bad_labels_and_twin_instances_are_refused() {
    let evaluator = Owned::new(CONFIG);
    let outcome = |sets: &[&[(&str, &str)]]| {
        let instances: Vec<_> = sets.iter().map(|set| Instance::new(&*evaluator, set)).collect();
        text(&instances).err()
    };
    let refused = Some(Status::InvalidLabel);
    for name in ["", "1st", "__name__", "a-b", "a:b", "é", "le", "quantile"] {
        assert_eq!(outcome(&[&[(name, "x")]]), refused, "{name}");
    }
    assert_eq!(outcome(&[&[("a", "1"), ("a", "2")]]), refused);
    assert_eq!(outcome(&[&[("a", "1"), ("b", "2")], &[], &[("b", "2"), ("a", "1")]]), refused);
    assert_eq!(outcome(&[&[("a", "")], &[]]), refused);
    assert_eq!(outcome(&[&[("a", "1"), ("b", "2")], &[("a", "1")], &[]]), None);

    let long = "x".repeat(MAX_LABEL_LENGTH + 1);
    assert_eq!((outcome(&[&[("a", &long)]]), outcome(&[&[("a", &long[1..])]])), (refused, None));
    let many: Vec<_> = (0..=MAX_LABELS).map(|index| (&long[..=index], "1")).collect();
    assert_eq!((outcome(&[&many]), outcome(&[&many[1..]])), (refused, None));
    assert_eq!(outcome(&[&[][..]; MAX_INSTANCES + 1]), Some(Status::InvalidArgument));
}

fn promtool(arguments: [&str; 2], name: &str, content: &str, as_input: bool) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, content).unwrap();
    let mut command = Command::new("promtool");
    command.args(arguments);
    if as_input {
        command.stdin(File::open(path).unwrap())
    } else {
        command.arg(path)
    };
    let output = command.output().expect("promtool is installed");
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
}

#[test]
#[ignore = "needs promtool"]
fn promtool_finds_no_fault() {
    promtool(["check", "metrics"], "metrics.txt", &varied(), true);
}

#[test]
#[ignore = "needs promtool"]
fn the_manuals_queries_give_the_pooled_values() {
    let config = Config::new(Scale::continuous(-6.0, 24.0, 8));
    let (first, second) = (mixed_samples(0, 25), mixed_samples(3, 60));
    let whole = fed(config, &[&first[..], &second].concat());
    let (first, second) = (fed(config, &first), fed(config, &second));
    let instances =
        [Instance::new(&*first, &[("id", "1")]), Instance::new(&*second, &[("id", "2")])];
    let text = text(&instances).unwrap();
    let series: Vec<_> = parse(&text)
        .iter()
        .map(|(series, value)| serde_json::json!({"series": series, "values": value.to_string()}))
        .collect();

    let queries =
        include_str!("../../docs/fleets.md").split("```promql\n# ").skip(1).map(|block| {
            let (key, query) = block.split("```").next().unwrap().split_once('\n').unwrap();
            let expected = whole.measure(Measure::from_key(key).unwrap()).unwrap();
            serde_json::json!({
                "expr": format!("abs(({query}) - {expected}) < bool 1e-12"),
                "exp_samples": [{"labels": "{}", "value": 1}],
            })
        });
    let queries: Vec<_> = queries.collect();
    assert_eq!(queries.len(), 3);
    let test =
        serde_json::json!({"interval": "1m", "input_series": series, "promql_expr_test": queries});
    let file = serde_json::json!({"tests": [test]}).to_string();
    promtool(["test", "rules"], "queries.yml", &file, false);
}
