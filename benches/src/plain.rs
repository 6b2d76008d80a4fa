//! What one might write in ordeval's place. None of it checks its input, and each keeps only what
//! its own answers need.

#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub n: f64,
    pub x: f64,
    pub y: f64,
    pub xx: f64,
    pub yy: f64,
    pub xy: f64,
    pub absolute: f64,
}

impl Sums {
    pub fn of(truth: &[f32], prediction: &[f32]) -> Self {
        let mut sums = Self::default();
        truth.iter().zip(prediction).for_each(|(&x, &y)| sums.add(x, y, 1));
        sums
    }

    /// Adds a sample, or takes it out again if `change` is -1.
    #[inline]
    pub fn add(&mut self, x: f32, y: f32, change: i32) {
        let (x, y) = (f64::from(x), f64::from(y));
        let one = Self { n: 1.0, x, y, xx: x * x, yy: y * y, xy: x * y, absolute: (y - x).abs() };
        self.merge(&one, change);
    }

    #[inline]
    pub fn merge(&mut self, other: &Self, change: i32) {
        let (own, other) = (self.to_array(), other.to_array());
        *self = Self::from_array(std::array::from_fn(|i| own[i] + f64::from(change) * other[i]));
    }

    pub fn to_array(self) -> [f64; 7] {
        [self.n, self.x, self.y, self.xx, self.yy, self.xy, self.absolute]
    }

    pub fn from_array([n, x, y, xx, yy, xy, absolute]: [f64; 7]) -> Self {
        Self { n, x, y, xx, yy, xy, absolute }
    }

    pub fn mae(&self) -> f64 {
        self.absolute / self.n
    }

    pub fn rmse(&self) -> f64 {
        ((self.xx + self.yy - 2.0 * self.xy) / self.n).sqrt()
    }

    pub fn ccc(&self) -> f64 {
        let means = 2.0 * self.x * self.y / self.n;
        (2.0 * self.xy - means) / (self.xx + self.yy - means)
    }

    /// Kendall's tau-a, given concordant less discordant pairs.
    pub fn tau_a(&self, score: i64) -> f64 {
        2.0 * score as f64 / (self.n * (self.n - 1.0))
    }
}

/// The sums, and a count for each pair of levels, which reads scan.
#[derive(Clone)]
pub struct Table {
    pub sums: Sums,
    pub levels: usize,
    pub cells: Vec<i32>,
    /// For each column: the samples in earlier rows that lie to its left, less those to its right.
    balance: Vec<i32>,
}

impl Table {
    pub fn of(levels: usize, truth: &[f32], prediction: &[f32]) -> Self {
        let (cells, balance) = (vec![0; levels * levels], vec![0; levels]);
        let mut table = Self { sums: Sums::default(), levels, cells, balance };
        truth.iter().zip(prediction).for_each(|(&x, &y)| table.add(x, y));
        table
    }

    #[inline]
    pub fn add(&mut self, x: f32, y: f32) {
        self.sums.add(x, y, 1);
        self.cells[x as u32 as usize * self.levels + y as u32 as usize] += 1;
    }

    pub fn merge(&mut self, other: &Self, change: i32) {
        self.sums.merge(&other.sums, change);
        self.cells.iter_mut().zip(&other.cells).for_each(|(own, other)| *own += change * other);
    }

    pub fn clear(&mut self) {
        self.sums = Sums::default();
        self.cells.fill(0);
    }

    pub fn rows(&self) -> impl Iterator<Item = &[i32]> {
        self.cells.chunks_exact(self.levels)
    }

    /// The counts of each truth, and of each prediction.
    pub fn margins(&self) -> [Vec<i32>; 2] {
        let mut columns = vec![0; self.levels];
        for row in self.rows() {
            columns.iter_mut().zip(row).for_each(|(sum, count)| *sum += count);
        }
        [self.rows().map(|row| row.iter().sum()).collect(), columns]
    }

    pub fn tau_a(&mut self) -> f64 {
        self.balance.fill(0);
        let mut score = 0;
        for row in self.cells.chunks_exact(self.levels) {
            let (total, mut left) = (row.iter().sum::<i32>(), 0);
            if total == 0 {
                continue;
            }
            for (&count, balance) in row.iter().zip(&mut self.balance) {
                score += i64::from(count) * i64::from(*balance);
                *balance += 2 * left + count - total;
                left += count;
            }
        }
        self.sums.tau_a(score)
    }
}

/// The sums, a textbook two-dimensional Fenwick tree, and a one-dimensional one for each margin.
pub struct Tree {
    sums: Sums,
    score: i64,
    levels: usize,
    cells: Vec<i32>,
    margins: [Vec<i32>; 2],
}

#[inline]
fn prefix(tree: &[i32], mut end: usize) -> i32 {
    let mut sum = 0;
    while end > 0 {
        sum += tree[end - 1];
        end &= end - 1;
    }
    sum
}

#[inline]
fn update(tree: &mut [i32], mut place: usize, change: i32) {
    while let Some(node) = tree.get_mut(place) {
        *node += change;
        place |= place + 1;
    }
}

impl Tree {
    pub fn new(levels: usize) -> Self {
        let (cells, margins) = (vec![0; levels * levels], [vec![0; levels], vec![0; levels]]);
        Self { sums: Sums::default(), score: 0, levels, cells, margins }
    }

    /// Adds a sample, or takes it out again if `change` is -1.
    #[inline]
    pub fn add(&mut self, truth: f32, prediction: f32, change: i32) {
        let (x, y, levels) = (truth as u32 as usize, prediction as u32 as usize, self.levels);
        let mut score = self.sums.n as i32;
        for next in 0..2 {
            let mut end = x + next;
            while end > 0 {
                let row = &self.cells[(end - 1) * levels..][..levels];
                score += prefix(row, y) + prefix(row, y + 1);
                end &= end - 1;
            }
            score -= prefix(&self.margins[0], x + next) + prefix(&self.margins[1], y + next);
        }
        let mut row = x;
        while row < levels {
            update(&mut self.cells[row * levels..][..levels], y, change);
            row |= row + 1;
        }
        update(&mut self.margins[0], x, change);
        update(&mut self.margins[1], y, change);
        self.score += i64::from(score * change);
        self.sums.add(truth, prediction, change);
    }

    pub fn sums(&self) -> &Sums {
        &self.sums
    }

    pub fn tau_a(&self) -> f64 {
        self.sums.tau_a(self.score)
    }
}

/// The samples that are concordant with this one, less those that are discordant.
pub fn against_all(truth: &[f32], prediction: &[f32], x: f32, y: f32) -> i64 {
    let sign = |a: f32, b: f32| i32::from(a > b) - i32::from(a < b);
    let signs = truth.iter().zip(prediction).map(|(&a, &b)| sign(x, a) * sign(y, b));
    signs.sum::<i32>().into()
}
