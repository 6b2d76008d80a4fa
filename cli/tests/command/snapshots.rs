//! `merge` and `inspect`.

use ordeval::{Config, Evaluator, Scale, SnapshotForm, SnapshotTag};
use serde_json::json;

use crate::common::{
    Folder, assert_measure, assert_near, assert_ranks_near, exact_tau, tau_bounds, timid,
};

const LOW: [(i32, i32); 2] = [(0, 1), (1, 0)];
const HIGH: [(i32, i32); 2] = [(20, 23), (23, 20)];

/// A path that the command found in a folder, as this system writes it.
fn found(path: &str) -> String {
    path.replace('/', std::path::MAIN_SEPARATOR_STR)
}

fn saved(config: Config, form: SnapshotForm, tag: [u64; 3], samples: &[(i32, i32)]) -> Vec<u8> {
    let mut words = vec![0; config.words()];
    let evaluator = Evaluator::init(&mut words, &config).unwrap();
    for &(truth, prediction) in samples {
        evaluator.push_integers(truth, prediction).unwrap();
    }
    let [device, model_version, sequence] = tag;
    let mut bytes = vec![0; evaluator.snapshot_size(form)];
    evaluator.save_as(form, &SnapshotTag { device, model_version, sequence }, &mut bytes).unwrap();
    bytes
}

fn full(tag: [u64; 3], samples: &[(i32, i32)]) -> Vec<u8> {
    saved(Config::new(Scale::PHQ8), SnapshotForm::Full, tag, samples)
}

fn sums(tag: [u64; 3], samples: &[(i32, i32)]) -> Vec<u8> {
    saved(Config::new(Scale::PHQ8), SnapshotForm::SumsOnly, tag, samples)
}

#[test]
fn only_the_latest_of_each_device_and_model_counts() {
    let folder = Folder::with(&[
        ("up/a-old", full([1, 3, 1], &LOW[..1])),
        ("up/b", full([1, 3, 2], &LOW)),
        ("up/c-again", full([1, 3, 2], &LOW)),
        ("up/d/e", full([2, 3, 9], &HIGH)),
        ("up/f-old", full([2, 3, 8], &LOW)),
        ("up/g-other-model", full([1, 4, 1], &HIGH)),
        ("up/.hidden", vec![1]),
    ]);
    let merged = folder.json("merge up");
    let result = &merged["results"][0];
    assert_eq!(
        (&result["n"], &result["files"]),
        (&json!(4), &json!(["up/b", "up/d/e"].map(found)))
    );
    assert_measure(result, "rmse", 5f64.sqrt());
    assert_measure(result, "ccc", 1.0 - 5.0 / 223.0);
    assert_near(&result["devices"]["mean"]["rmse"]["value"], 2.0);
    assert_near(&result["devices"]["within"]["ccc"]["value"], -1.0);
    assert_measure(&merged["results"][1], "rmse", 3.0);
    let superseded = ["up/a-old", "up/f-old"].map(found);
    let left_out = json!({"superseded": superseded, "repeated": [found("up/c-again")], "bad": []});
    assert_eq!(merged["left_out"], left_out);
    assert_eq!(folder.json(&found("merge up/d up up/b"))["results"], merged["results"]);

    let inspected = folder.json("inspect up");
    assert_eq!(inspected["left_out"], left_out);
    let second = &inspected["results"][1];
    assert_eq!((&second["device"], &second["sequence"]), (&json!("2"), &json!(9)));
    assert_measure(second, "mae", 3.0);
    assert!(folder.text("merge up").starts_with("model 3: 4 samples from 2 devices, on 0..24\n"));
    assert!(folder.text("inspect up/b").starts_with("up/b: device 1, model 3, sequence 2\n"));
    assert!(folder.text("inspect up").contains("Left out 2 files that a higher sequence"));
}

#[test]
fn a_sequence_with_two_contents_counts_for_neither() {
    let folder = Folder::with(&[
        ("a", full([1, 0, 5], &LOW)),
        ("b", full([1, 0, 5], &HIGH)),
        ("c", full([2, 0, 1], &LOW)),
        ("later", full([1, 0, 6], &HIGH)),
    ]);
    folder.refuses("merge a b c", "a: it differs from b, but both are sequence 5 of device 1");
    assert_eq!(folder.result("merge a b c --skip-bad")["files"], json!(["c"]));
    assert_eq!(folder.result("merge b c later")["files"], json!(["later", "c"]));
}

#[test]
fn a_restarted_sequence_stops_a_merge_or_is_told() {
    let folder = Folder::with(&[
        ("old-1", full([1, 0, 1], &LOW[..1])),
        ("old-1-sums", sums([1, 0, 1], &LOW[..1])),
        ("old-9", full([1, 0, 9], &LOW)),
        ("new-1", full([1, 0, 1], &HIGH[..1])),
        ("new-2", full([1, 0, 2], &[LOW, HIGH].concat())),
        ("other", full([2, 0, 1], &HIGH)),
    ]);
    assert_eq!(folder.result("merge old-1 old-1-sums old-9")["remarks"], json!([]));
    let restart = "old-9: it may be stale, since device 1 restarted its sequence: new-1 and old-1";
    folder.refuses("merge old-1 old-9 new-1 other", restart);
    folder.refuses("inspect old-1 old-9 new-1", restart);
    assert_eq!(folder.result("merge . --skip-bad")["files"], json!([found("./other")]));

    let doubt = "Device 1 was reset or restarted its sequence: new-2 has more samples than old-9";
    for command in ["merge old-9 new-2", "inspect old-9 new-2"] {
        assert!(folder.text(command).contains(doubt));
        assert!(folder.result(command)["remarks"][0].as_str().unwrap().starts_with(doubt));
    }
}

#[test]
fn windows_pool_with_whole_streams_only_on_request() {
    let window = Config::new(Scale::PHQ8).with_window(2);
    let both = [LOW, HIGH].concat();
    let folder = Folder::with(&[
        ("window", saved(window, SnapshotForm::Full, [1, 0, 1], &both)),
        ("window-sums", saved(window, SnapshotForm::SumsOnly, [2, 0, 1], &both)),
        ("whole", full([3, 0, 1], &LOW)),
        ("whole-sums", sums([4, 0, 1], &both)),
    ]);
    for whole in ["whole", "whole-sums"] {
        let expected = format!("window is a window of 2 samples, but {whole}, of the same model");
        folder.refuses(&format!("merge window {whole}"), &expected);
    }
    assert_measure(&folder.result("merge window window-sums"), "mae", 3.0);
    let mixed = folder.result("merge window whole --mix-windows");
    assert_measure(&mixed, "mae", 2.0);
    let remark = "For 1 of 2 devices, only a window of at most 2 samples counts.";
    assert_eq!(mixed["remarks"], json!([remark]));
}

#[test]
fn sums_yield_to_their_full_form_and_otherwise_cost_the_ranks() {
    let folder = Folder::with(&[
        ("a", sums([1, 0, 5], &LOW)),
        ("b", full([1, 0, 5], &LOW)),
        ("c", sums([1, 0, 5], &LOW)),
        ("d", sums([2, 0, 5], &HIGH)),
    ]);
    assert_measure(&folder.result("merge a b c"), "kendall_tau_b", -1.0);
    let mixed = folder.result("merge b d");
    assert_measure(&mixed, "mae", 2.0);
    assert_eq!(mixed["measures"].get("kendall_tau_b"), None);
    assert_eq!(mixed["remarks"], json!(["No rank or class measures: d holds only sums."]));
}

#[test]
fn untagged_snapshots_merge_only_on_request() {
    let folder = Folder::with(&[
        ("a", full([0; 3], &LOW)),
        ("again", full([0; 3], &LOW)),
        ("b", full([0; 3], &HIGH)),
        ("tagged", full([1, 0, 1], &HIGH)),
    ]);
    assert_eq!(folder.result("merge a again")["n"], 2);
    folder.refuses("merge a b", "--untagged-are-devices");
    folder.refuses("merge tagged a", "a has no tag");
    assert_eq!(folder.result("merge a again b --untagged-are-devices")["n"], 4);
}

#[test]
fn damaged_and_unlike_files_are_named() {
    let good = full([1, 0, 1], &LOW);
    let mut flipped = good.clone();
    flipped[120] ^= 1;
    let folder = Folder::with(&[
        ("good", good.clone()),
        ("flipped", flipped),
        ("short", good[..good.len() - 1].into()),
        ("long", [&good[..], b"\n"].concat()),
        ("empty", Vec::new()),
        ("bdi", saved(Config::new(Scale::BDI), SnapshotForm::Full, [2, 0, 1], &LOW)),
    ]);
    for name in ["flipped", "short", "long", "empty"] {
        folder.refuses(&format!("merge good {name}"), &format!("error: {name}: "));
        folder.refuses(&format!("merge {name} --skip-bad"), "No snapshot is left");
        folder.refuses(&format!("inspect {name}"), &format!("error: {name}: "));
        let merged = folder.json(&format!("merge good {name} --skip-bad"));
        assert_eq!(merged["left_out"]["bad"][0]["file"], name);
    }
    folder.refuses("inspect flipped", "damaged");
    folder.refuses("inspect empty", "it is empty");
    Folder::with(&[("a.json", "{}")]).refuses("inspect a.json", "a.json: it is not a snapshot");
    folder.refuses("merge good bdi", "good is on the scale 0..24, but bdi");
}

#[test]
fn a_binned_tau_has_its_bounds_even_where_it_is_refused() {
    let all = timid(1, 3000);
    for is_fixed in [false, true] {
        let config = Config::new(Scale::PHQ8);
        let config = if is_fixed { config.with_fixed_bins() } else { config };
        let part = |device: usize| all.each_ref().map(|side| side[device * 100..][..100].to_vec());
        let folder = Folder::with(&[("exact", full([99, 0, 1], &LOW))]);
        std::fs::create_dir(folder.path().join("up")).unwrap();
        for device in 0..30 {
            let (mut words, [truth, prediction]) = (vec![0; config.words()], part(device));
            let evaluator = Evaluator::init(&mut words, &config).unwrap();
            evaluator.push_many(&truth, &prediction).unwrap();
            let tag = SnapshotTag { device: device as u64, model_version: 0, sequence: 1 };
            let mut bytes = vec![0; evaluator.snapshot_size(SnapshotForm::Full)];
            evaluator.save_as(SnapshotForm::Full, &tag, &mut bytes).unwrap();
            std::fs::write(folder.path().join(format!("up/{device}")), bytes).unwrap();
        }
        for (command, samples) in
            [("merge up", &all), ("inspect up/0", &part(0)), ("inspect up", &part(0))]
        {
            let (result, exact) = (folder.result(command), exact_tau(samples));
            if is_fixed {
                let reason = ordeval::Status::BinsTooCoarse.to_string();
                assert_eq!(result["measures"]["kendall_tau_b"]["reason"], reason, "{command}");
            } else {
                assert_ranks_near(&result, "kendall_tau_b", exact);
            }
            let [low, high] = tau_bounds(&result, exact);
            let text = folder.text(command).split_whitespace().collect::<Vec<_>>().join(" ");
            let shown =
                [format!("least {low} tau-b at most {high}"), found(&format!("{low} {high} up/1"))];
            assert!(shown.iter().any(|bounds| text.contains(bounds)), "{text}");
        }
        assert!(!folder.text("inspect exact").contains("at least"));
        assert_eq!(
            folder.result("merge exact")["measures"]["kendall_tau_b"],
            json!({"value": -1.0})
        );
    }
}

#[test]
fn a_lower_sequence_in_a_much_newer_file_is_told_and_a_saved_monitor_named() {
    let folder = Folder::with(&[
        ("old", full([1, 0, 50], &LOW)),
        ("new", full([1, 0, 1], &HIGH[..1])),
        ("monitor", b"ORDM and the rest".into()),
    ]);
    assert_eq!(folder.result("merge old new")["remarks"], json!([]));
    let yesterday = std::time::SystemTime::now() - std::time::Duration::from_secs(86_400);
    std::fs::File::open(folder.path().join("old")).unwrap().set_modified(yesterday).unwrap();
    assert!(folder.text("merge old new").contains("new was written over an hour after old"));
    folder.refuses("merge monitor", "but a saved monitor");
}
