//! Xiao's online Kendall's tau, as in `c/rescanned_table.c`, so that Rust alone has a peer.

/// Tau-b as read after each push, with 0 where it is undefined.
pub struct Readings {
    pub mean: f64,
    pub last: f64,
}

/// The values are whole numbers, below `rows` and `columns`.
pub fn running_tau(rows: usize, columns: usize, truth: &[f32], prediction: &[f32]) -> Readings {
    let (mut table, mut balance) = (vec![0i32; rows * columns], vec![0i32; columns]);
    let (mut in_row, mut in_column) = (vec![0i32; rows], vec![0i32; columns]);
    let (mut truth_differs, mut prediction_differs, mut sum, mut last) = (0i64, 0i64, 0.0, 0.0);
    for (earlier, (&x, &y)) in (0..).zip(truth.iter().zip(prediction)) {
        let (x, y) = (x as u32 as usize, y as u32 as usize);
        truth_differs += i64::from(earlier - in_row[x]);
        prediction_differs += i64::from(earlier - in_column[y]);
        table[x * columns + y] += 1;
        in_row[x] += 1;
        in_column[y] += 1;
        let mut score = 0;
        balance.fill(0);
        for (row, &total) in
            table.chunks_exact(columns).zip(&in_row).filter(|(_, total)| **total > 0)
        {
            let mut left = 0;
            for (&count, balance) in row.iter().zip(&mut balance) {
                score += i64::from(count) * i64::from(*balance);
                *balance += 2 * left + count - total;
                left += count;
            }
        }
        let pairs = truth_differs as f64 * prediction_differs as f64;
        last = if pairs > 0.0 { score as f64 / pairs.sqrt() } else { 0.0 };
        sum += last;
    }
    // Every reading must be worked out, even if only the last is wanted.
    Readings { mean: std::hint::black_box(sum) / truth.len() as f64, last }
}
