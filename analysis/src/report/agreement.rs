//! Plots of one system's predictions against the truth.

use ordeval::{Config, Measure, Result, Scale};

use super::plot::{CHARACTER, Plot, Span, colour, grouped};
use crate::dataset::Dataset;
use crate::readings::Scorer;
use crate::score::Card;

const MOST_DOTS: usize = 1000;
const CELLS: usize = 48;
/// `report.css` has a class for each, from `s1`.
const SHADES: usize = 8;
const MOST_CLASSES: u32 = 32;
/// The classes of real-valued truth that has no declared scale.
const FITTED_CLASSES: u32 = 6;

/// A dot for each row, or their density if there are many.
pub(super) fn scatter(title: String, card: &Card, place: usize, (span, cut): (Span, &str)) -> Plot {
    let (truth, prediction) = (card.data.truth, card.system.values);
    let mut plot = Plot::narrow(&title, [span; 2]);
    plot.x_ticks(0.0);
    plot.y_ticks();
    plot.axes("prediction", "truth");
    let points = prediction.iter().zip(truth).map(|(&x, &y)| [x, y]);
    if truth.len() <= MOST_DOTS {
        plot.dots(&format!("dot faint {}", colour(place)), points);
        plot.caption = format!("The dashed line is perfect agreement.{cut}");
    } else {
        let mut counts = vec![0u64; CELLS * CELLS];
        for point in points {
            let [x, y] =
                point.map(|value| ((span.share(value) * CELLS as f64) as usize).min(CELLS - 1));
            counts[y * CELLS + x] += 1;
        }
        let most = counts.iter().copied().max().unwrap_or(0);
        let darkness: Vec<_> =
            counts.iter().map(|&count| (count as f64 / most as f64).sqrt()).collect();
        shade(&mut plot, place, span, CELLS, &darkness);
        plot.caption = format!("Darker cells hold more rows, up to {}.{cut}", grouped(most));
    }
    plot.line("guide", [span.0, span.1].map(|end| Some([end; 2])));
    plot
}

/// Fills a square grid, row by row from the bottom, by darkness from 0 to 1.
fn shade(plot: &mut Plot, place: usize, span: Span, side: usize, darkness: &[f64]) {
    let edge = |cell: usize| span.0 + span.length() * cell as f64 / side as f64;
    for shade in 1..=SHADES {
        let cells = darkness.iter().enumerate();
        let cells =
            cells.filter(|(_, darkness)| (*darkness * SHADES as f64).ceil() as usize == shade);
        let corners = |(cell, _): (usize, _)| {
            [0, 1].map(|far| [cell % side + far, cell / side + far].map(edge))
        };
        plot.boxes(&format!("cell s{shade} {}", colour(place)), cells.map(corners));
    }
}

/// The declared scale, or else one that fits the truth, unless none does.
fn scale_of(data: &Dataset) -> Option<Scale> {
    data.scale.or_else(|| {
        let Span(low, high) = Span::of(data.truth.iter().copied());
        let is_whole = data.truth.iter().all(|truth| truth.fract() == 0.0);
        let scale = if is_whole && high - low < MOST_CLASSES.into() {
            Scale::ordinal(low as i32, high as i32)
        } else {
            Scale::continuous(low as f32, high as f32, FITTED_CLASSES)
        };
        scale.check().ok().map(|()| scale)
    })
}

/// By band if there are bands, and otherwise by level, with neighbours joined if they are many.
pub(super) fn confusion(title: String, card: &Card, place: usize) -> Result<Option<Plot>> {
    let Some(scale) = scale_of(card.data) else { return Ok(None) };
    let levels = scale.levels();
    let ranges: Vec<_> = if scale.bands().is_none() {
        let width = levels.div_ceil(MOST_CLASSES);
        (0..levels).step_by(width as usize).map(|low| low..levels.min(low + width)).collect()
    } else {
        scale.bands().ranges(levels).to_vec()
    };
    let side = ranges.len();
    let mut scorer = Scorer::new(Some(Config::new(scale)), card.ccc);
    scorer.read(&[Measure::Accuracy], card.data.truth, card.system.values)?;
    let mut counts = vec![0; side * side];
    scorer.evaluator()?.by_level()?.for_each(|truth, predicted, count| {
        let class = |level| ranges.partition_point(|range| range.end <= level);
        counts[class(truth) * side + class(predicted)] += count;
    });
    let shares = counts.chunks(side).flat_map(|row| {
        let total = row.iter().sum::<u64>().max(1);
        row.iter().map(move |&count| count as f64 / total as f64)
    });
    let shares: Vec<_> = shares.collect();

    let span = Span(0.0, side as f64);
    let mut plot = Plot::narrow(&title, [span; 2]);
    plot.axes("prediction", "truth");
    for edge in 0..=side {
        plot.upright("grid", edge as f64);
        plot.level("grid", edge as f64);
    }
    shade(&mut plot, place, span, side, &shares);
    let room = ((plot.pixels([1.0, 0.0])[0] - plot.left) / CHARACTER) as usize;
    let are_counts = counts.iter().all(|&count| grouped(count).len() <= room);
    for (cell, (&count, share)) in counts.iter().zip(&shares).enumerate() {
        let text = match 100.0 * share {
            _ if are_counts => grouped(count),
            ..1.0 => "<1%".into(),
            percent => format!("{percent:.0}%"),
        };
        if count > 0 && (are_counts || room >= 4) {
            let at = [cell % side, cell / side].map(|class| class as f64 + 0.5);
            plot.label(
                if *share > 0.75 { "middle light" } else { "middle dark" },
                at,
                [0.0, 4.0],
                &text,
            );
        }
    }
    // Whole numbers name their classes. Real values mark the edges between them.
    let names: Vec<_> = if scale.is_ordinal() {
        let name = |(class, range): (usize, &std::ops::Range<u32>)| {
            let [low, high] = [range.start, range.end - 1].map(|level| scale.level_value(level));
            (
                class as f64 + 0.5,
                if low == high { low.to_string() } else { format!("{low}–{high}") },
            )
        };
        ranges.iter().enumerate().map(name).collect()
    } else {
        let decimals = (1.0 - scale.level_width().log10().floor()).clamp(0.0, 8.0) as usize;
        let name = |(edge, level): (usize, u32)| {
            let value = f64::from(scale.min()) + f64::from(level) * scale.level_width();
            (edge as f64, format!("{value:.decimals$}"))
        };
        ranges.iter().map(|range| range.start).chain([levels]).enumerate().map(name).collect()
    };
    let longest = names.iter().map(|(_, name)| name.chars().count()).max().unwrap_or(0);
    for (at, name) in names.iter().step_by((longest + 1).div_ceil(room.max(1))) {
        plot.x_tick(*at, name);
        plot.y_tick(*at, name);
    }
    plot.caption = "Shaded by each true class's share.".into();
    if card.data.scale.is_none() {
        let scale = card.data.caller.pick("--scale", "scale=");
        plot.caption += &format!(" Classes are fitted to the truth; {scale} sets them.");
    }
    Ok(Some(plot))
}
