//! Each subcommand as a process, beside what one would plainly write in Python.

use ordeval::{Config, Evaluator, Scale, SnapshotForm, SnapshotTag};

use super::runner::{CommandRow, Inputs};
use crate::data::{Data, Shape};

const ARRAYS: &str = "polars, numpy and scipy";
/// Shares no factor with a power of ten, so stepping by it visits every row, far out of order.
const STRIDE: usize = 3_819_661;

/// The first piece, with so few digits that 32-bit floats keep them.
fn rows(data: &Data<f64>) -> impl Iterator<Item = (f64, f64)> {
    let round = |value: &f64| (value * 1e6).round() / 1e6;
    data.truth.iter().map(round).zip(data.prediction.iter().map(round)).take(data.length)
}

fn both(inputs: &Inputs, data: &Data<f64>) {
    inputs.lines("both.csv", "truth,prediction", rows(data).map(|(x, y)| format!("{x},{y}")));
}

fn grouped(inputs: &Inputs, data: &Data<f64>, length: usize) {
    let lines = rows(data).enumerate().map(|(row, (x, y))| format!("r{},{x},{y}", row / length));
    inputs.lines("both.csv", "recording,truth,prediction", lines);
}

/// The truth, and systems that each mix in more of a prediction from elsewhere.
fn systems(inputs: &Inputs, length: usize, count: usize) {
    let rows: Vec<_> = rows(&Data::continuous(Shape::Shuffled, length)).collect();
    inputs.lines("truth.csv", "truth", rows.iter().map(|(x, _)| x.to_string()));
    for system in 0..count {
        let noise = |row: usize| 0.02 * system as f64 * rows[(row + 1 + system) % length].1;
        let lines = (0..length).map(|row| format!("{:.6}", rows[row].1 + noise(row)));
        inputs.lines(&format!("{system}.csv"), "prediction", lines);
    }
}

fn answers(inputs: &Inputs, subjects: usize) {
    let Data { truth, prediction, .. } = Data::ordinal(Shape::Shuffled, 8 * subjects, 4);
    for (name, answers, stride) in [("truth.csv", truth, 1), ("answers.csv", prediction, STRIDE)] {
        let lines = (0..subjects).map(|place| place * stride % subjects).map(|subject| {
            let own = answers[8 * subject..][..8].iter().map(|answer| format!(",{answer}"));
            format!("s{subject}{}", own.collect::<String>())
        });
        inputs.lines(name, "subject,q1,q2,q3,q4,q5,q6,q7,q8", lines);
    }
}

fn uploads(inputs: &Inputs, devices: usize, levels: u32) {
    const SAMPLES: usize = 200;
    let data = Data::ordinal(Shape::Shuffled, devices * SAMPLES, levels);
    let config = Config::new(Scale::ordinal(0, levels as i32 - 1));
    let (mut memory, mut bytes) = (vec![0; config.words()], vec![0; config.snapshot_max_size()]);
    let samples = data.truth.chunks(SAMPLES).zip(data.prediction.chunks(SAMPLES));
    for ((truth, prediction), device) in samples.take(devices).zip(1..) {
        let mut save = || {
            let evaluator = Evaluator::init(&mut memory, &config)?;
            evaluator.push_many(truth, prediction)?;
            let tag = SnapshotTag { device, model_version: 1, sequence: 1 };
            evaluator.save_as(SnapshotForm::Full, &tag, &mut bytes)
        };
        let length = save().expect("the samples are on the scale");
        inputs.bytes(&format!("uploads/{device}.bin"), &bytes[..length]);
    }
}

fn score() {
    const ROWS: usize = 100_000;
    let (row, of) = (CommandRow { group: "f9_score", peer: ARRAYS }, Data::continuous);
    let case = |name, rows, options, write: &dyn Fn(&Inputs)| {
        row.case(name, rows, &format!("score {options}"), write);
    };
    case("10^6 smooth", 10 * ROWS, "both.csv", &|to| both(to, &of(Shape::Smooth, 10 * ROWS)));
    case("10^5 shuffled", ROWS, "both.csv", &|to| both(to, &of(Shape::Shuffled, ROWS)));
    case("10^5 sorted", ROWS, "both.csv", &|to| both(to, &of(Shape::Shuffled, ROWS).sorted(true)));
    for (name, options, levels) in [
        ("10^5 on 2 levels", "both.csv --scale 0..1", 2),
        ("10^5 on 1,024 levels", "both.csv --scale 0..1023", 1024),
    ] {
        case(name, ROWS, options, &|to| both(to, &Data::ordinal(Shape::Shuffled, ROWS, levels)));
    }
    for (name, length) in [("10^5 in 10 groups", ROWS / 10), ("10^5 in 10^4 groups", 10)] {
        case(name, ROWS, "both.csv", &|to| grouped(to, &of(Shape::Smooth, ROWS), length));
    }
    case("10^5 in 1,000 groups on 1,024 levels", ROWS, "both.csv --scale 0..1023", &|to| {
        grouped(to, &Data::ordinal(Shape::Shuffled, ROWS, 1024), 100);
    });
    case("10^5 with a report", ROWS, "both.csv --report report.html", &|to| {
        both(to, &of(Shape::Smooth, ROWS));
    });
    case("10^5 beside 50 other columns, no intervals", ROWS, "both.csv --intervals off", &|to| {
        let names: String = (0..50).map(|column| format!(",feature{column}")).collect();
        let data = of(Shape::Shuffled, ROWS);
        let lines = rows(&data).map(|(x, y)| format!("{x},{y}{}", format!(",{y}").repeat(50)));
        to.lines("both.csv", &format!("truth,prediction{names}"), lines);
    });
    let arguments = "truth.csv prediction.csv --intervals off";
    case("10^6 scrambled identifiers, no intervals", 10 * ROWS, arguments, &|to| {
        let rows: Vec<_> = rows(&of(Shape::Shuffled, 10 * ROWS)).map(<[f64; 2]>::from).collect();
        for (side, (name, stride)) in [("truth", 1), ("prediction", STRIDE)].into_iter().enumerate()
        {
            let ids = (0..rows.len()).map(|place| place * stride % rows.len());
            let lines = ids.map(|id| format!("{id},{}", rows[id][side]));
            to.lines(&format!("{name}.csv"), &format!("id,{name}"), lines);
        }
    });
    case("10^5 in folders of 1,000 files", ROWS, "truth prediction", &|to| {
        let data = of(Shape::Smooth, ROWS);
        for (name, values) in [("truth", data.truth), ("prediction", data.prediction)] {
            for (file, values) in values.chunks(100).enumerate() {
                let lines =
                    values.iter().zip(0..).map(|(value, time)| format!("{time},{value:.6}"));
                to.lines(&format!("{name}/{file:04}.csv"), &format!("time,{name}"), lines);
            }
        }
    });
}

fn compare() {
    let row = CommandRow { group: "f9_compare", peer: ARRAYS };
    for (name, rows, count, options) in [
        ("2 systems, 10^5 rows", 100_000, 2, ""),
        ("2 systems, 10^5 rows, by tau-b", 100_000, 2, "--measure kendall_tau_b"),
        ("20 systems, 20,000 rows", 20_000, 20, ""),
    ] {
        let files: String = (0..count).map(|system| format!("{system}.csv ")).collect();
        let arguments = format!("compare truth.csv {files}{options}");
        row.case(name, rows * count, &arguments, |to| systems(to, rows, count));
    }
}

fn watch() {
    const ROWS: usize = 1_000_000;
    let row = CommandRow { group: "f9_watch", peer: "a Python loop" };
    for (name, shape, options) in [
        ("window of 16", Shape::Smooth, "16"),
        ("window of 1,000", Shape::Shuffled, "1000"),
        ("window of 2,000, with state", Shape::Smooth, "2000 --state state"),
        ("window of 100,000", Shape::Smooth, "100000"),
        ("window of 100,000, with state", Shape::Shuffled, "100000 --state state"),
    ] {
        let arguments = format!("watch both.csv --once --scale=-1..1 --window {options}");
        row.case(name, ROWS, &arguments, |to| both(to, &Data::continuous(shape, ROWS)));
    }
}

const QUESTIONNAIRE: &str = "questionnaire truth.csv answers.csv --form phq8";

fn questionnaire() {
    let row = CommandRow { group: "f9_questionnaire", peer: "polars and numpy" };
    row.case("10^5 subjects", 100_000, QUESTIONNAIRE, |to| answers(to, 100_000));
}

fn snapshots() {
    for subcommand in ["merge", "inspect"] {
        let group = format!("f9_{subcommand}");
        let (row, arguments) =
            (CommandRow { group: &group, peer: "numpy" }, format!("{subcommand} uploads"));
        for (name, devices, levels) in [
            ("10^4 devices on 2 levels", 10_000, 2),
            ("10^4 devices on 25 levels", 10_000, 25),
            ("100 devices on 1,024 levels", 100, 1024),
        ] {
            row.case(name, devices, &arguments, |to| uploads(to, devices, levels));
        }
    }
}

fn short_runs() {
    let row = CommandRow { group: "f9_short_runs", peer: "Python, with its imports" };
    let trace = |to: &Inputs| both(to, &Data::continuous(Shape::Shuffled, 100));
    row.short_case("score, 100 rows", "score both.csv", trace);
    let arguments = "compare truth.csv 0.csv 1.csv";
    row.short_case("compare, 100 rows", arguments, |to| systems(to, 100, 2));
    row.short_case("watch, 100 rows", "watch both.csv --once --scale=-1..1 --window 16", trace);
    row.short_case("questionnaire, 100 rows", QUESTIONNAIRE, |to| answers(to, 100));
    row.short_case("merge, 100 files", "merge uploads", |to| uploads(to, 100, 25));
    row.short_case("inspect, 100 files", "inspect uploads", |to| uploads(to, 100, 25));
}

pub fn run() {
    score();
    compare();
    watch();
    questionnaire();
    snapshots();
    short_runs();
}
