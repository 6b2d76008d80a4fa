//! Merging, snapshots, `Totals` and Prometheus text, against a plain table of counts. That does
//! less: it keeps neither ties nor each level's errors, and on loading checks only a CRC.

use std::io::Write;

use ordeval::prometheus::{self, Instance};
use ordeval::{Config, Evaluator, Measure, Scale, Snapshot, Totals};
use zerocopy::{FromBytes, IntoBytes};

use crate::contestant::{Contestant, RUST};
use crate::data::{Data, Shape};
use crate::plain::{Sums, Table};
use crate::suite::Suite;

/// The sums, the place and count of each cell in use, and a CRC.
fn save(table: &Table, bytes: &mut Vec<u8>) {
    bytes.clear();
    bytes.extend(table.sums.to_array().as_bytes());
    for (place, &count) in (0..).zip(&table.cells).filter(|(_, count)| **count != 0) {
        bytes.extend([place, count].as_bytes());
    }
    bytes.extend(crc32fast::hash(bytes).to_le_bytes());
}

fn load(table: &mut Table, bytes: &[u8]) {
    let (content, crc) = bytes.split_last_chunk().unwrap();
    assert_eq!(crc32fast::hash(content), u32::from_le_bytes(*crc));
    let (sums, cells) = FromBytes::read_from_prefix(content).unwrap();
    table.clear();
    table.sums = Sums::from_array(sums);
    for cell in cells.chunks_exact(8) {
        let [place, count] = <[i32; 2]>::read_from_bytes(cell).unwrap();
        table.cells[place as usize] = count;
    }
}

fn mae_in(text: &[u8]) -> f64 {
    let mut lines = str::from_utf8(text).unwrap().lines();
    lines.find_map(|line| line.strip_prefix("ordeval_mae ")?.parse().ok()).unwrap()
}

fn cases(suite: &mut Suite, levels: usize, samples: usize) {
    let config = Config::new(Scale::ordinal(0, levels as i32 - 1));
    let data = Data::on(config.scale(), Shape::Shuffled, samples);
    let (truth, prediction) = (&data.truth[..samples], &data.prediction[..samples]);
    let [mut memory, mut other_memory] = [(); 2].map(|()| vec![0; config.words()]);
    let [device, other] =
        [&mut memory, &mut other_memory].map(|it| Evaluator::init(it, &config).unwrap());
    device.push_many(truth, prediction).unwrap();
    let (table, mut other_table) =
        (Table::of(levels, truth, prediction), Table::of(levels, &[], &[]));
    let tau = table.clone().tau_a();
    let mut time =
        |group, expected: f64, ours: &mut dyn FnMut() -> f64, plain: &mut dyn FnMut() -> f64| {
            let contestants = [Contestant::call(RUST, ours), Contestant::call("plain", plain)];
            suite.case(group, &format!("{levels} levels"), || expected, contestants);
        };

    // Twice, since the first could be a mere copy. Each pair then counts four times.
    let twice = tau * 2.0 * (samples - 1) as f64 / (2 * samples - 1) as f64;
    let mut ours = || {
        other.reset();
        other.merge(device).and_then(|()| other.merge(device)).unwrap();
        other.kendall_tau_a().unwrap()
    };
    time("f5_two_merges", twice, &mut ours, &mut || {
        other_table.clear();
        (0..2).for_each(|_| other_table.merge(&table, 1));
        other_table.tau_a()
    });

    let (mut bytes, mut plain_bytes) = (vec![0; config.snapshot_max_size()], Vec::new());
    let mut ours = || {
        let length = device.save(&mut bytes).unwrap();
        other.load(&Snapshot::open(&bytes[..length]).unwrap()).unwrap();
        other.kendall_tau_a().unwrap()
    };
    time("f5_save_and_load", tau, &mut ours, &mut || {
        save(&table, &mut plain_bytes);
        load(&mut other_table, &plain_bytes);
        other_table.tau_a()
    });

    // The plain code finds one measure of the device, where `Totals` finds every one.
    let (mut words, mut own_table) = (vec![0; config.totals_words()], table.clone());
    let mut ours = || {
        let totals = Totals::init(&mut words, &config).unwrap();
        totals.merge(device).unwrap();
        totals.pooled(Measure::KendallTauA).unwrap()
            + totals.mean(Measure::KendallTauA).unwrap().value
    };
    time("f5_totals", 2.0 * tau, &mut ours, &mut || {
        other_table.clear();
        other_table.merge(&table, 1);
        other_table.tau_a() + own_table.tau_a()
    });

    let (mut text, mut plain_text) = (vec![0; 1 << 16], Vec::new());
    let mut ours = || {
        let length = prometheus::write(&[Instance::new(&*device, &[])], &mut text).unwrap();
        mae_in(&text[..length])
    };
    time("f5_prometheus", table.sums.mae(), &mut ours, &mut || {
        plain_text.clear();
        for (measure, value) in Measure::ALL.into_iter().zip(device.report().values) {
            let key = measure.key();
            writeln!(plain_text, "# TYPE ordeval_{key} gauge\nordeval_{key} {value}").unwrap();
        }
        mae_in(&plain_text)
    });
}

pub fn run(suite: &mut Suite) {
    cases(suite, 25, 200);
    cases(suite, 256, 100_000);
}
