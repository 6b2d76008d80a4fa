//! Scores a made-up arousal model as its predictions arrive: over the whole stream, and over the
//! last ten seconds. Halfway through, the model's output flips its sign.
//!
//!     cargo run --release --example running_scores

use ordeval::{Config, Evaluator, Memory, Result, Scale};

const RATE: u32 = 25;
const SECONDS: u32 = 120;
const WHOLE: Config = Config::new(Scale::AFFECT);
const RECENT: Config = WHOLE.with_window(10 * RATE);

fn sample(index: u32) -> (f32, f32) {
    let time = index as f32 / RATE as f32;
    let truth = 0.6 * (0.9 * time).sin() + 0.3 * (0.23 * time).sin();
    let prediction = 0.8 * truth + 0.15 * (3.7 * time).sin();
    (truth, if index < SECONDS * RATE / 2 { prediction } else { -prediction })
}

fn scores(evaluator: &Evaluator) -> Result<String> {
    let (rmse, ccc, tau) = (evaluator.rmse()?, evaluator.ccc()?, evaluator.kendall_tau_b()?);
    Ok(format!("{rmse:6.3} {ccc:6.3} {tau:6.3}"))
}

fn main() -> Result<()> {
    let (mut whole, mut recent) =
        (Memory::<{ WHOLE.size() }>::new(), Memory::<{ RECENT.size() }>::new());
    let (whole, recent) = (whole.init(&WHOLE)?, recent.init(&RECENT)?);

    println!("         whole stream           last ten seconds");
    println!("second   RMSE    CCC  tau-b     RMSE    CCC  tau-b");
    for second in 1..=SECONDS {
        for (truth, prediction) in ((second - 1) * RATE..second * RATE).map(sample) {
            whole.push(truth, prediction)?;
            recent.push(truth, prediction)?;
        }
        if second % 20 == 0 {
            println!("{second:6} {}   {}", scores(whole)?, scores(recent)?);
        }
    }
    let bounds = whole.kendall_bounds()?;
    println!(
        "The whole stream is ranked in bins: its exact tau-b is between {:.3} and {:.3}.",
        bounds.low, bounds.high
    );
    Ok(())
}

#[test]
fn runs_with_every_score_defined() {
    assert_eq!(main(), Ok(()));
}
