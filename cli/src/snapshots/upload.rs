//! One snapshot's file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use ordeval::{Config, Evaluator, Snapshot, SnapshotForm, SnapshotTag};

use super::STATE_MARK;

/// How every snapshot starts.
const MAGIC: &[u8] = b"ORDV";
/// Above the longest window's snapshot, and any table's.
const MAX_SIZE: usize = 256 << 20;

/// Most snapshots come whole in a first read of this many bytes.
const FIRST_READ: usize = 8192;

self_cell::self_cell!(
    /// Bytes with the snapshot that they hold, which is thus checked only once.
    struct Opened {
        owner: Vec<u8>,
        #[covariant]
        dependent: Snapshot,
    }
);

/// A snapshot that has passed every check.
pub(super) struct Upload {
    pub name: String,
    pub tag: SnapshotTag,
    pub config: Config,
    opened: Opened,
}

impl Upload {
    pub fn read(path: &Path) -> Result<Self> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::with_capacity(FIRST_READ));
        file.by_ref().take(FIRST_READ as u64).read_to_end(&mut bytes)?;
        ensure!(!bytes.is_empty(), "it is empty");
        ensure!(
            !bytes.starts_with(STATE_MARK.as_bytes()),
            "it is not a snapshot, but a state file for watch --state"
        );
        ensure!(
            !bytes.starts_with(b"ORDM"),
            "it is not a snapshot, but a saved monitor; upload a snapshot of the monitor's evaluator"
        );
        ensure!(
            bytes.iter().zip(MAGIC).all(|(byte, expected)| byte == expected),
            "it is not a snapshot, since it does not start with ORDV"
        );
        let length = Snapshot::stated_length(&bytes)?;
        ensure!(length <= MAX_SIZE, "it is longer than the limit of 256 MiB");
        if bytes.len() == FIRST_READ {
            // One byte more shows whether anything follows the snapshot.
            let rest = (length + 1).saturating_sub(FIRST_READ);
            // Growing by doubles could take twice as much. If there is no room, the read says so.
            bytes.try_reserve_exact(rest).ok();
            file.take(rest as u64).read_to_end(&mut bytes)?;
        }
        bytes.shrink_to_fit();
        let opened = Opened::try_new(bytes, |bytes| Snapshot::open(bytes))?;
        let (tag, config) = (opened.borrow_dependent().tag(), opened.borrow_dependent().config());
        Ok(Self { name: path.display().to_string(), tag, config, opened })
    }

    pub fn bytes(&self) -> &[u8] {
        self.opened.borrow_owner()
    }

    pub fn snapshot(&self) -> &Snapshot<'_> {
        self.opened.borrow_dependent()
    }

    pub fn is_untagged(&self) -> bool {
        self.tag == SnapshotTag::default()
    }

    /// Its sums-only form.
    pub fn sums(&self) -> ordeval::Result<Vec<u8>> {
        let config = Config::new(*self.config.scale()).without_ranks();
        let (mut words, mut bytes) = (vec![0; config.words()], vec![0; Snapshot::SUMS_SIZE]);
        let sums = Evaluator::init(&mut words, &config)?;
        sums.merge_snapshot(self.snapshot())?;
        sums.save_as(SnapshotForm::SumsOnly, &self.tag, &mut bytes).map(|_| bytes)
    }

    /// Whether this is `other` again, whole or in the sums-only form.
    pub fn repeats(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
            || (self.bytes().len() == Snapshot::SUMS_SIZE
                && self.sums().is_ok_and(|own| other.sums().is_ok_and(|sums| sums == own)))
    }
}
