//! `merge` and `inspect`: a folder of snapshots, some of them forged.

use std::collections::BTreeMap;

use ordeval::{Snapshot, SnapshotForm, SnapshotTag};
use ordeval_fuzz::draw::Draw;
use ordeval_fuzz::forge::{self, Owned};
use ordeval_fuzz::samples::{self, MOST_WORDS};

use crate::command::Folder;

pub fn check(draw: &mut Draw, folder: &Folder) {
    let (scale, is_hostile) = (samples::scale(draw), draw.one_in(2));
    // Each device's latest count.
    let mut counts = BTreeMap::new();
    for file in 0..=draw.below(4) as u64 {
        let config = samples::config(draw, scale);
        let evaluator = Owned::drawn(draw, &config);
        let mut tag =
            SnapshotTag { device: 1 + draw.below(3) as u64, model_version: 1, sequence: file };
        if is_hostile {
            let [device, model_version, sequence] = [(); 3].map(|()| draw.pick(&[0, 1, u64::MAX]));
            tag = SnapshotTag { device, model_version, sequence };
        }
        let form = if draw.one_in(4) { SnapshotForm::SumsOnly } else { SnapshotForm::Full };
        let mut bytes = forge::save(evaluator.get(), form, &tag);
        if is_hostile && draw.one_in(2) {
            let original = bytes.clone();
            forge::alter(draw, &mut bytes, &original);
        }
        let words = Snapshot::open(&bytes).map_or(0, |snapshot| snapshot.config().totals_words());
        if words > 8 * MOST_WORDS {
            return;
        }
        folder.write(&format!("uploads/{}-{file}", draw.below(4)), &bytes);
        counts.insert(tag.device, evaluator.get().count());
    }
    if is_hostile {
        let start = draw.pick(&["inspect", "merge", "merge --skip-bad --untagged-are-devices"]);
        let format = draw.pick(&["", "--json", "--all"]);
        return drop(folder.run(&format!("{start} @uploads {format}")));
    }
    let result = &folder.run("merge @uploads --mix-windows --json").unwrap()[0]["results"][0];
    assert_eq!(result["n"], counts.values().sum::<u64>());
    assert_eq!(result["devices"]["count"], counts.len());
}
