//! The exact sums behind tau and Spearman's rho without each block, from one sort of each column.
//!
//! Tau needs the score: concordant pairs less discordant ones. One sweep in order of prediction
//! finds each row's own score against all the others, and leaving out a block takes away its rows'
//! scores. Rho needs the other rows' ranks, which follow from how many rows hold each different
//! value, less the block's.

use std::ops::Range;

use ordeval::measure::rank;
use ordeval::summary::Pairs;
use ordeval::{Result, Status, slice};
use rayon::prelude::*;

/// The other rows' pairs, and their rho if it is wanted.
pub(super) fn leave_out(
    [truth, prediction]: [&[f64]; 2],
    blocks: &[Range<usize>],
    wants_spearman: bool,
) -> Result<Vec<(Pairs, Result<f64>)>> {
    let mut scratch = vec![0; slice::scratch_words(truth.len())];
    let truths = Levels::of(slice::ranks(truth, &mut scratch)?, |_, _| {});
    let mut sorted = Vec::with_capacity(truth.len());
    let predictions = Levels::of(slice::ranks(prediction, &mut scratch)?, |row, level| {
        sorted.push(Sample { row: row as u32, truth: truths.of_row[row], prediction: level });
    });
    let mut inner_scores = Vec::new();
    for rows in blocks {
        let own =
            slice::correlations(&truth[rows.clone()], &prediction[rows.clone()], &mut scratch);
        inner_scores.push(own?.pairs().score as i64);
    }
    drop(scratch);

    let without = |[x, y]: &mut [Vec<i32>; 2], block: &Range<usize>| {
        let varieties = [truths.without(block, x), predictions.without(block, y)];
        let [truth, prediction] = varieties.map(|variety| variety.rank_squares as f64);
        let count = (sorted.len() - block.len()) as f64;
        let spearman = if wants_spearman {
            centre(x);
            centre(y);
            let product = |own: u32, other: u32| {
                i128::from(i64::from(x[own as usize]) * i64::from(y[other as usize]))
            };
            let all: i128 = sorted.iter().map(|one| product(one.truth, one.prediction)).sum();
            let own = block.clone().map(|row| product(truths.of_row[row], predictions.of_row[row]));
            rank::spearman(count, (3 * (all - own.sum::<i128>())) as f64, truth, prediction)
        } else {
            Err(Status::NotKept)
        };
        let [truth_differs, prediction_differs] = varieties.map(|variety| variety.differing as f64);
        (Pairs { count, score: 0.0, truth_differs, prediction_differs }, spearman)
    };
    let (scores, mut parts): (_, Vec<_>) = rayon::join(
        || row_scores(&sorted, &truths.counts),
        || blocks.par_iter().map_init(Default::default, without).collect(),
    );
    // A block's rows count each pair with another block once, and each pair among themselves twice.
    let sum = |scores: &[i32]| scores.iter().map(|&score| i64::from(score)).sum::<i64>();
    let score = sum(&scores) / 2;
    for (((pairs, _), block), inner) in parts.iter_mut().zip(blocks).zip(inner_scores) {
        pairs.score = (score - sum(&scores[block.clone()]) + inner) as f64;
    }
    Ok(parts)
}

/// A row and its two levels.
struct Sample {
    row: u32,
    truth: u32,
    prediction: u32,
}

/// A column's different values, numbered from the lowest.
struct Levels {
    of_row: Vec<u32>,
    counts: Vec<i32>,
    variety: Variety,
}

/// How much a column varies, allowing for ties.
#[derive(Clone, Copy, Default)]
struct Variety {
    /// The pairs of rows whose values differ.
    differing: u64,
    /// Three times the sum of squares of the centred, doubled ranks.
    rank_squares: u128,
}

impl Variety {
    /// What one more row adds, if it joins `others` rows and has the same value as `tied` of them.
    fn of_row(others: u64, tied: u64) -> Self {
        let rank_squares = 3 * (others * (others + 1) - tied * (tied + 1));
        Self { differing: others - tied, rank_squares: rank_squares.into() }
    }
}

impl Levels {
    /// Shows `visit` each row with its level, lowest first.
    fn of(
        ranks: impl ExactSizeIterator<Item = (usize, f64)>,
        mut visit: impl FnMut(usize, u32),
    ) -> Self {
        let (mut of_row, mut counts) = (vec![0; ranks.len()], vec![0; ranks.len()]);
        let (mut variety, mut levels, mut last) = (Variety::default(), 0, 0.0);
        for ((row, rank), others) in ranks.zip(0..) {
            levels += usize::from(rank != last);
            (last, of_row[row]) = (rank, levels as u32 - 1);
            let added = Variety::of_row(others, counts[levels - 1] as u64);
            variety.differing += added.differing;
            variety.rank_squares += added.rank_squares;
            counts[levels - 1] += 1;
            visit(row, levels as u32 - 1);
        }
        counts.truncate(levels);
        Self { of_row, counts, variety }
    }

    /// Fills `counts` with each level's rows outside `block`.
    fn without(&self, block: &Range<usize>, counts: &mut Vec<i32>) -> Variety {
        counts.clone_from(&self.counts);
        let (mut variety, others) = (self.variety, (0..self.of_row.len() as u64).rev());
        for (&level, others) in self.of_row[block.clone()].iter().zip(others) {
            counts[level as usize] -= 1;
            let removed = Variety::of_row(others, counts[level as usize] as u64);
            variety.differing -= removed.differing;
            variety.rank_squares -= removed.rank_squares;
        }
        variety
    }
}

/// Turns each level's count into its centred, doubled rank: the rows below it less those above.
fn centre(counts: &mut [i32]) {
    let (all, mut below) = (counts.iter().sum::<i32>(), 0);
    for count in counts {
        let through = below + *count;
        (*count, below) = (below - (all - through), through);
    }
}

/// For each row, the rows that are concordant with it less those that are discordant.
fn row_scores(sorted: &[Sample], counts: &[i32]) -> Vec<i32> {
    let (mut scores, mut overall) = (vec![0; sorted.len()], counts.to_vec());
    centre(&mut overall);
    let mut seen = BalanceTree::new(counts.len());
    // A row's balance among some rows is how many have a lower truth, less how many have a higher.
    // Its score is its balance among the lower predictions, less that among the higher ones. The
    // second is its balance among all rows, less that among predictions up to its own.
    for run in sorted.chunk_by(|a, b| a.prediction == b.prediction) {
        if let [one] = run {
            let balance = seen.balance(one.truth);
            scores[one.row as usize] = balance - (overall[one.truth as usize] - balance);
            seen.add(one.truth);
            continue;
        }
        run.iter().for_each(|one| scores[one.row as usize] = seen.balance(one.truth));
        run.iter().for_each(|one| seen.add(one.truth));
        for one in run {
            scores[one.row as usize] -= overall[one.truth as usize] - seen.balance(one.truth);
        }
    }
    scores
}

/// The children of a node in a [`BalanceTree`], which fill one cache line.
const FAN: usize = 16;

/// For each child, the count in the children before it less the count in those after it.
#[derive(Clone)]
#[repr(align(64))]
struct Node([i32; FAN]);

/// Counts levels, in a tree that gives any level's balance in one look-up a tier.
struct BalanceTree {
    tiers: Vec<Vec<Node>>,
}

impl BalanceTree {
    fn new(mut nodes: usize) -> Self {
        let mut tiers = Vec::new();
        while nodes > 1 {
            nodes = nodes.div_ceil(FAN);
            tiers.push(vec![Node([0; FAN]); nodes]);
        }
        Self { tiers }
    }

    fn add(&mut self, level: u32) {
        /// The sign of each offset from `1 - FAN`.
        static SIGNS: [i32; 2 * FAN] = {
            let mut signs = [1; 2 * FAN];
            let mut place = 0;
            while place < FAN {
                signs[place] = if place + 1 < FAN { -1 } else { 0 };
                place += 1;
            }
            signs
        };
        let mut place = level as usize;
        for tier in &mut self.tiers {
            let (node, signs) = (&mut tier[place / FAN], &SIGNS[FAN - 1 - place % FAN..][..FAN]);
            node.0.iter_mut().zip(signs).for_each(|(balance, sign)| *balance += sign);
            place /= FAN;
        }
    }

    /// The levels added so far that are below this one, less those above it.
    fn balance(&self, level: u32) -> i32 {
        let (mut place, mut balance) = (level as usize, 0);
        for tier in &self.tiers {
            balance += tier[place / FAN].0[place % FAN];
            place /= FAN;
        }
        balance
    }
}
