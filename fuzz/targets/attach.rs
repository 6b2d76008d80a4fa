//! Safe Rust on memory that has been overwritten. Any answer will do, but no stray access or panic.

#![cfg_attr(fuzzing, no_main)]

use std::hint::black_box;

use ordeval::prometheus::{self, Instance};
use ordeval::{Evaluator, Measure, Snapshot, SnapshotForm, SnapshotTag, Summaries, Totals};
use ordeval_fuzz::draw::Draw;
use ordeval_fuzz::forge::{self, Owned};
use ordeval_fuzz::samples;

ordeval_fuzz::target!(check);

fn check(input: &[u8]) {
    let draw = &mut Draw::new(input);
    let scale = samples::scale(draw);
    let config = samples::config(draw, scale);
    let mut sound = Owned::drawn(draw, &config);
    let bytes = forge::save(sound.get(), SnapshotForm::Full, &SnapshotTag::default());
    let (snapshot, chosen) = (Snapshot::open(&bytes).unwrap(), draw.pick(&Measure::ALL));
    let mut words = vec![0; config.totals_words()];
    let totals = Totals::init(&mut words, &config).unwrap();
    totals.merge(sound.get()).unwrap();

    if draw.one_in(4) {
        let mut memory = overwritten(draw, &words);
        let Ok(totals) = Totals::attach_mut(&mut memory) else { return };
        _ = black_box((totals.merge(sound.get()), totals.merge_snapshot(&snapshot)));
        _ = black_box((totals.mean(chosen), totals.within(chosen)));
        return read(totals, chosen);
    }
    let mut memory = overwritten(draw, &sound.0);
    let Ok(evaluator) = Evaluator::attach_mut(&mut memory) else { return };
    for _ in 0..=draw.below(6) {
        let batch = samples::batch(draw, &scale, 2000);
        let (truth, prediction): (Vec<_>, Vec<_>) = batch.iter().copied().unzip();
        match draw.below(13) {
            0 => batch.iter().for_each(|&(t, p)| _ = evaluator.push(t, p)),
            1 => batch.iter().for_each(|&(t, p)| _ = evaluator.push_integers(t as i32, p as i32)),
            2 => _ = evaluator.push_many(&truth, &prediction),
            3 => read(evaluator, chosen),
            4 => _ = black_box((evaluator.interval(chosen, 0.95), evaluator.pair_kinds())),
            5 => _ = black_box(evaluator.save(&mut vec![0; bytes.len()])),
            6 => _ = evaluator.load(&snapshot),
            7 => _ = evaluator.merge_snapshot(&snapshot),
            8 => _ = evaluator.merge(sound.get()),
            9 => _ = black_box((sound.get_mut().merge(evaluator), totals.merge(evaluator))),
            10 => _ = black_box(prometheus::length(&[Instance::new(&*evaluator, &[])])),
            11 => _ = black_box(evaluator.window_samples().last()),
            _ => evaluator.reset(),
        }
    }
}

/// A copy with some fields overwritten, in a block that ends where its first word says it does.
fn overwritten(draw: &mut Draw, words: &[u64]) -> Box<[u64]> {
    let mut words = words.to_vec();
    for _ in 0..=draw.below(8) {
        // Most sizes are in the first heads.
        let reach = draw.pick(&[30, 48, words.len(), words.len()]).min(words.len());
        let (word, shift) = (&mut words[draw.below(reach)], 16 * draw.below(4));
        *word = match draw.below(4) {
            0 => word.wrapping_add_signed(i64::from(draw.byte() as i8) << shift),
            1 => *word & !(0xFFFF << shift) | u64::from(draw.byte()) << shift,
            2 => *word | 0xFFFF_FFFF << shift,
            _ => u64::from_le_bytes(draw.array()),
        };
    }
    let fits = |words: &[u64]| Evaluator::attach(words).is_ok() || Totals::attach(words).is_ok();
    while words.split_last().is_some_and(|(_, rest)| fits(rest)) {
        words.pop();
    }
    words.into()
}

fn read(source: &(impl Summaries + ?Sized), chosen: Measure) {
    _ = black_box((source.report(), source.measure(chosen), source.chance(chosen)));
    _ = black_box((source.kendall_bounds(), source.screening()));
}
