use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::Value;
use tempfile::TempDir;

/// A temporary folder to run the command in.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ordeval"));
        command.current_dir(self.path()).args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    pub fn result(&self, arguments: &str) -> Value {
        self.json(arguments)["results"][0].take()
    }

    /// Checks that the input is refused, with a message that holds `expected`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, expected: &str) {
        let output = self.run(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(expected), "expected {expected:?} in {message:?}");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    }
}

/// The first stream's totals, once `watch` has read a file.
#[track_caller]
pub fn watched(folder: &Folder, arguments: &str) -> Value {
    let lines = folder.text(&format!("watch --once {arguments}"));
    let mut end: Value = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
    end["results"][0]["total"].take()
}

/// A folder with the two columns in `a.csv`.
pub fn columns(truth: &[f64], prediction: &[f64]) -> Folder {
    let rows: String = truth.iter().zip(prediction).map(|(x, y)| format!("{x},{y}\n")).collect();
    Folder::with(&[("a.csv", format!("truth,prediction\n{rows}"))])
}

#[track_caller]
pub fn assert_near(found: &Value, expected: f64) {
    assert!(
        found.as_f64().is_some_and(|found| (found - expected).abs() < 1e-9),
        "{found} is not {expected}"
    );
}

#[track_caller]
pub fn assert_measure(result: &Value, key: &str, expected: f64) {
    assert_near(&result["measures"][key]["value"], expected);
}

/// Seeded draws from -1..1.
pub fn noise(seed: u64) -> impl FnMut() -> f64 {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    move || f64::from(random.next_u32() as i32) / 2f64.powi(31)
}

/// PHQ-8 totals, mostly low, and a model that follows them but stays within about a point of 6.5.
pub fn timid(seed: u64, count: usize) -> [Vec<f32>; 2] {
    let mut draw = noise(seed);
    let sample = |_| {
        let truth = (25.0 * (draw() * draw()).abs()).floor();
        (truth as f32, (6.5 + 0.05 * (truth - 6.5 + 4.0 * (draw() + draw()))) as f32)
    };
    <(Vec<_>, Vec<_>)>::from_iter((0..count).map(sample)).into()
}

pub fn exact_tau([truth, prediction]: &[Vec<f32>; 2]) -> f64 {
    let mut scratch = vec![0; ordeval::slice::scratch_words(truth.len())];
    ordeval::slice::kendall_tau_b(truth, prediction, &mut scratch).unwrap()
}

/// Checks that a result's bounds hold `exact`, and gives them as a table shows them.
#[track_caller]
pub fn tau_bounds(result: &Value, exact: f64) -> [String; 2] {
    let bounds = &result["measures"]["kendall_tau_b"]["bounds"];
    let [low, high] = ["low", "high"].map(|end| bounds[end].as_f64().unwrap());
    assert!(low <= exact && exact <= high, "{exact} is not in {bounds}");
    [(low * 1e3).floor(), (high * 1e3).ceil()].map(|end| format!("{:.3}", end / 1e3))
}

#[track_caller]
pub fn assert_ranks_near(result: &Value, key: &str, exact: f64) {
    let found = &result["measures"][key];
    let is_near = found["value"].as_f64().is_some_and(|value| (value - exact).abs() < 0.05);
    assert!(is_near, "{key}: {found} is not near {exact}");
}
