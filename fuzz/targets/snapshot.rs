//! The snapshot loader, on bytes as they are and with their length and CRC repaired.

#![cfg_attr(fuzzing, no_main)]

use std::mem::MaybeUninit;

use ordeval::{Config, Measure, Snapshot, SnapshotForm, SnapshotTag, Status, Totals};
use ordeval_ffi::snapshot::{ordeval_load, ordeval_merge_snapshot, ordeval_snapshot_info};
use ordeval_fuzz::draw::Draw;
use ordeval_fuzz::forge::{self, Owned};
use ordeval_fuzz::possible::{assert_evaluator, assert_measures, assert_value};
use ordeval_fuzz::samples::{self, MOST_WORDS, Style};

ordeval_fuzz::target!(check);

/// An input is a snapshot's bytes or, without the magic, a recipe for a forgery.
fn check(input: &[u8]) {
    let mut repaired = input.to_vec();
    forge::repair(&mut repaired);
    if repaired != input {
        assert_eq!(Snapshot::open(input).err(), Some(Status::SnapshotDamaged));
    }
    if input.starts_with(b"ORD") {
        return check_bytes(&repaired);
    }
    let draw = &mut Draw::new(input);
    let scale = samples::scale(draw);
    let config = samples::config(draw, scale);
    let (is_old, evaluators) = (draw.one_in(2), [(); 2].map(|()| Owned::drawn(draw, &config)));
    let [mut bytes, other] = evaluators.each_ref().map(|evaluator| {
        let mut bytes = saved(evaluator);
        if is_old {
            forge::to_version_1(&mut bytes, &config);
        }
        bytes
    });
    let real = load(&bytes);
    assert!(is_old || saved(&real) == bytes, "a real snapshot saves the same again");
    if draw.one_in(2) {
        forge::alter_bins(draw, &mut bytes, evaluators[0].get());
    } else if !draw.is_empty() {
        forge::alter(draw, &mut bytes, &other);
    }
    check_bytes(&bytes);
}

fn saved(evaluator: &Owned) -> Vec<u8> {
    forge::save(evaluator.get(), SnapshotForm::Full, &SnapshotTag::default())
}

fn check_bytes(bytes: &[u8]) {
    let opened = Snapshot::open(bytes);
    let (mut config, mut tag) = (MaybeUninit::uninit(), SnapshotTag::default());
    // SAFETY: every pointer is valid for its length.
    let info = unsafe {
        ordeval_snapshot_info(bytes.as_ptr(), bytes.len(), config.as_mut_ptr(), &mut tag)
    };
    assert_eq!(info, opened.err().unwrap_or(Status::Ok));
    match opened {
        Err(status) => check_refused(bytes, status),
        Ok(snapshot) if snapshot.config().words() > 2 * MOST_WORDS => {}
        Ok(snapshot) => {
            assert_eq!((tag, Snapshot::stated_length(bytes)), (snapshot.tag(), Ok(bytes.len())));
            // The CRC varies what is done next.
            let crc = &mut Draw::new(&bytes[bytes.len() - 4..]);
            let (chosen, draw) = (crc.pick(&Measure::ALL), &mut crc.endless());
            let loaded = check_load(bytes, &snapshot, chosen);
            check_merges(&snapshot, bytes[4] == 1, &loaded, chosen, draw);
            check_totals(&snapshot, &loaded, chosen);
            check_pushes(loaded, chosen, draw);
        }
    }
}

fn check_refused(bytes: &[u8], status: Status) {
    use Status::*;
    assert!(matches!(status, SnapshotDamaged | SnapshotTooNew | SnapshotInconsistent), "{status}");
    let mut evaluator = Owned::new(&Config::new(ordeval::Scale::ordinal(0, 1)));
    evaluator.push_each(&[(0.0, 1.0)]);
    let before = evaluator.clone();
    for call in [ordeval_load, ordeval_merge_snapshot] {
        // SAFETY: the memory holds an evaluator, and the bytes are valid for their length.
        let found = unsafe { call(evaluator.0.as_mut_ptr().cast(), bytes.as_ptr(), bytes.len()) };
        assert!(found == status && evaluator == before);
    }
}

fn load(bytes: &[u8]) -> Owned {
    let snapshot = Snapshot::open(bytes).expect("whatever was saved opens");
    let mut evaluator = Owned::new(&snapshot.config());
    evaluator.get_mut().load(&snapshot).unwrap();
    evaluator
}

fn check_load(bytes: &[u8], snapshot: &Snapshot, chosen: Measure) -> Owned {
    let loaded = load(bytes);
    let (evaluator, config) = (loaded.get(), snapshot.config());
    assert_eq!((evaluator.count(), evaluator.counters()), (snapshot.count(), snapshot.counters()));
    assert_evaluator(evaluator, chosen);

    let again = forge::save(evaluator, SnapshotForm::Full, &snapshot.tag());
    let mut expected = bytes.to_vec();
    if config.has_intervals() && !config.has_window() {
        // The stream's own tau is worked out afresh.
        const TAU: std::ops::Range<usize> = 176..184;
        expected[TAU].copy_from_slice(&again[TAU]);
        forge::repair(&mut expected);
    }
    // Version 1 is saved again as version 2, with the same head but for the version and length.
    let kept = match bytes[4] {
        1 => 12..176,
        // A window's bins move to take in any sample that a forgery has left outside them.
        _ if config.has_window() && config.has_moving_bins() => {
            12..176 + 8 * snapshot.count() as usize
        }
        _ => 0..again.len(),
    };
    assert_eq!(again[kept.clone()], expected[kept]);
    assert!(load(&again) == loaded);
    let sums = load(&forge::save(evaluator, SnapshotForm::SumsOnly, &snapshot.tag()));
    assert_eq!((sums.get().rmse(), sums.get().ccc()), (evaluator.rmse(), evaluator.ccc()));
    loaded
}

/// Merging the bytes is merging the evaluator that they hold, into one of any config.
fn check_merges(
    snapshot: &Snapshot,
    is_version_1: bool,
    loaded: &Owned,
    chosen: Measure,
    draw: &mut Draw,
) {
    let config = samples::config(draw, *snapshot.config().scale());
    if config.words() > 2 * MOST_WORDS {
        return;
    }
    let before = Owned::drawn(draw, &config);
    let (mut from_bytes, mut from_memory) = (before.clone(), before.clone());
    let outcome = from_bytes.get_mut().merge_snapshot(snapshot);
    let mut source = loaded.clone();
    if is_version_1 {
        source = Owned::new(&snapshot.config().with_fixed_bins());
        source.get_mut().load(snapshot).unwrap();
    }
    assert_eq!(outcome, from_memory.get_mut().merge(source.get()));
    if outcome.is_ok() {
        assert_eq!(from_bytes.get().count(), before.get().count() + snapshot.count());
        assert_evaluator(load(&saved(&from_bytes)).get(), chosen);
        assert_eq!(from_bytes.get().measure(chosen), from_memory.get().measure(chosen));
    } else {
        assert!(from_bytes == before && from_memory == before);
    }
    let mut replaced = before.clone();
    let is_loaded = replaced.get_mut().load(snapshot).is_ok();
    // Version 1 had only fixed bins, and no flag for them.
    if is_version_1 && config == snapshot.config().with_fixed_bins() {
        assert!(is_loaded && replaced.get().accuracy() == loaded.get().accuracy());
        return assert_evaluator(replaced.get(), chosen);
    }
    // An exact window needs only the samples, however the other ranked them.
    let [own, saved] =
        [config, snapshot.config()].map(|config| config.with_window_table().with_fixed_bins());
    if config.has_ranks() && !config.has_table() && own == saved && config != snapshot.config() {
        assert!(is_loaded && replaced.get().window_samples().eq(loaded.get().window_samples()));
        return assert_evaluator(replaced.get(), chosen);
    }
    assert_eq!(is_loaded, config == snapshot.config());
    assert!(replaced == *if is_loaded { loaded } else { &before });
}

fn check_totals(snapshot: &Snapshot, loaded: &Owned, chosen: Measure) {
    let config = snapshot.config();
    if config.totals_words() > 8 * MOST_WORDS {
        return;
    }
    let mut words = vec![u64::MAX; config.totals_words()];
    let totals = Totals::init(&mut words, &config).unwrap();
    totals.merge_snapshot(snapshot).unwrap();
    let mut merged = Owned::new(totals.config());
    merged.get_mut().merge_snapshot(snapshot).unwrap();
    assert_eq!(totals.pooled(chosen), merged.get().measure(chosen), "{chosen}");
    // A merge may place moving bins anew, and bins what a window ranks exactly.
    if (config.has_table() && !config.has_moving_bins()) || !chosen.is_rank() {
        assert_eq!(totals.pooled(chosen), loaded.get().measure(chosen), "{chosen}");
    }
    totals.merge(loaded.get()).unwrap();
    totals.merge_snapshot(snapshot).unwrap();
    assert_eq!((totals.devices(), totals.count()), (3, 3 * snapshot.count()));
    assert_measures(totals, chosen);
    let span = config.scale().span();
    assert_value(chosen, span, totals.mean(chosen).map(|mean| mean.value));
    assert_value(chosen, span, totals.within(chosen));
}

/// It carries on, to its limit and with the most extreme samples, and can still be saved.
fn check_pushes(mut evaluator: Owned, chosen: Measure, draw: &mut Draw) {
    let scale = *evaluator.get().config().scale();
    let (truth, prediction): (Vec<_>, Vec<_>) =
        samples::batch(draw, &scale, 400).into_iter().unzip();
    let before = evaluator.clone();
    if let Err(status) = evaluator.get_mut().push_many(&truth, &prediction) {
        assert!(status == Status::Full && evaluator == before);
    }
    for _ in 0..draw.pick(&[0, 1, 31]) {
        evaluator.double();
    }
    evaluator.push_each(&[(); 4].map(|()| Style::Extreme.sample(draw, &scale)));
    assert_evaluator(evaluator.get(), chosen);
    let (reloaded, this) = (load(&saved(&evaluator)), evaluator.get());
    assert_eq!(reloaded.get().measure(chosen), this.measure(chosen), "{chosen} of {this:?}");
}
