//! Plots of scores: of each group, and of each system.

use ordeval::{Config, Measure, Result};

use super::names::{distinct, width};
use super::plot::{Plot, Span, colour, grouped};
use super::section::{MOST_PLOTTED, Section};
use crate::format::label;
use crate::readings::Scorer;
use crate::score::Card;

const MOST_NAMED: usize = 40;
const MOST_POINTS: usize = 200;
const LONGEST_NAME: usize = 16;

fn pooled(card: &Card, measure: Measure) -> Option<f64> {
    card.entry(measure)?.value.ok()
}

/// Each group's score: by name if they are few, and otherwise as a sorted curve.
pub(super) fn groups(section: &Section) -> Result<Option<Plot>> {
    let (data, measure) = (section.data(), section.measure);
    if data.groups.is_empty() {
        return Ok(None);
    }
    let mut scores = Vec::new();
    for (_, card) in section.plotted() {
        let mut scorer = Scorer::new(data.scale.map(Config::new), card.ccc);
        let own = data.groups.iter().map(|group| {
            let [truth, prediction] =
                [data.truth, card.system.values].map(|column| &column[group.rows.clone()]);
            Ok(scorer.read(&[measure], truth, prediction)?.get(measure).ok())
        });
        scores.push(own.collect::<Result<Vec<_>>>()?);
    }
    let overall = section.plotted().iter().map(|(_, card)| pooled(card, measure));
    let span = Span::of(scores.iter().flatten().copied().chain(overall.clone()).flatten()).padded();
    let (count, name) = (data.groups.len(), label(measure));
    let top = if count <= MOST_NAMED { count as f64 } else { 100.0 };
    let mut plot = Plot::narrow(&format!("{name} of each group"), [span, Span(0.0, top)]);
    plot.caption = "Dashed lines are pooled over all rows.".into();

    if count <= MOST_NAMED {
        let names: Vec<_> = data.groups.iter().map(|group| group.name.as_str()).collect();
        let names = distinct(&names, LONGEST_NAME);
        plot.left = 16.0 + names.iter().map(|name| width(name)).fold(0.0, f64::max);
        plot.size[1] = plot.size[1].max(60.0 + 13.0 * top);
        plot.x_ticks_with_grid();
        plot.axes(&name, "");
        let height = |group: usize| top - group as f64 - 0.5;
        for (group, name) in names.iter().enumerate() {
            plot.level("grid", height(group));
            plot.y_tick(height(group), name);
        }
        for (place, own) in scores.iter().enumerate().rev() {
            let dots = own
                .iter()
                .enumerate()
                .filter_map(|(group, score)| Some([(*score)?, height(group)]));
            plot.dots(&format!("dot {}", colour(place)), dots);
        }
    } else {
        plot.x_ticks(0.0);
        plot.y_ticks();
        plot.axes(&name, &format!("% of {} groups at or below", grouped(count as u64)));
        for (place, own) in scores.iter().enumerate().rev() {
            let mut own: Vec<_> = own.iter().flatten().copied().collect();
            own.sort_unstable_by(f64::total_cmp);
            let points = own.len().min(MOST_POINTS);
            let point = |point: usize| {
                let index = point * (own.len() - 1) / (points - 1).max(1);
                Some([own[index], top * (index + 1) as f64 / own.len() as f64])
            };
            plot.line(&format!("line {}", colour(place)), (0..points).map(point));
        }
    }
    for (place, (score, (name, _))) in overall.zip(section.plotted()).enumerate() {
        score.inspect(|&score| plot.upright(&format!("guide {}", colour(place)), score));
        if scores.len() > 1 {
            plot.key(&colour(place), name);
        }
    }
    if scores.iter().flatten().any(Option::is_none) {
        plot.caption += " Groups with no value are left out.";
    }
    Ok(Some(plot))
}

/// Each system's RMSE and Kendall's tau-b, if there are several systems.
pub(super) fn error_against_rank(section: &Section) -> Option<Plot> {
    let point = |(_, card): &(_, &Card)| {
        Some([pooled(card, Measure::Rmse)?, pooled(card, Measure::KendallTauB)?])
    };
    let points: Vec<_> = section.systems.iter().map(point).collect();
    if points.len() < 2 {
        return None;
    }
    let spans =
        [0, 1].map(|axis| Span::of(points.iter().flatten().map(|at| at[axis])).padded().padded());
    let mut plot = Plot::narrow("RMSE against rank", spans);
    plot.x_ticks(0.0);
    plot.y_ticks();
    plot.axes(&label(Measure::Rmse), &label(Measure::KendallTauB));
    let links = section.reversals.iter().flat_map(|&[a, b]| [points[a], points[b], None]);
    plot.line("guide reversal", links);
    for (place, (point, (name, _))) in points.iter().zip(&section.systems).enumerate() {
        let Some(at) = *point else { continue };
        let class = if place < MOST_PLOTTED { colour(place) } else { "other".into() };
        plot.dots(&format!("dot {class}"), [at]);
        if place < MOST_PLOTTED {
            plot.key(&class, name);
        }
    }
    plot.caption = "The top left is best.".into();
    let names: Vec<_> = section.systems.iter().map(|system| system.0).collect();
    if !name_points(&mut plot, &points, &distinct(&names, LONGEST_NAME)) {
        plot.caption += " Names with no room are left out.";
    }
    if !section.reversals.is_empty() {
        plot.caption += " Dashes join pairs that the two order the other way round.";
    }
    Some(plot)
}

/// Puts each name beside its point, where it covers no point or other name. Says whether all fit.
fn name_points(plot: &mut Plot, points: &[Option<[f64; 2]>], names: &[String]) -> bool {
    // Each box is its span across, and its span down, in pixels.
    let dot = |&at: &[f64; 2]| plot.pixels(at).map(|middle| Span(middle - 4.0, middle + 4.0));
    let mut taken: Vec<_> = points.iter().flatten().map(dot).collect();
    let mut do_all_fit = true;
    for (point, name) in points.iter().zip(names) {
        let Some(at) = *point else { continue };
        let ([x, y], length) = (plot.pixels(at), width(name));
        let sides = [("dark", 7.0, x + 7.0), ("dark end", -7.0, x - 7.0 - length)];
        let mut places = [4.0, -3.0, 11.0].into_iter().flat_map(|down| {
            sides.map(|(class, right, start)| {
                let own = [Span(start, start + length), Span(y + down - 11.0, y + down + 3.0)];
                (class, [right, down], own)
            })
        });
        let is_free = |own: &[Span; 2]| {
            let is_apart = |(a, b): (&Span, &Span)| a.1 <= b.0 || b.1 <= a.0;
            (plot.left..=plot.size[0] - length).contains(&own[0].0)
                && taken.iter().all(|other| own.iter().zip(other).any(is_apart))
        };
        match places.find(|place| is_free(&place.2)) {
            Some((class, offset, own)) => {
                plot.label(class, at, offset, name);
                taken.push(own);
            }
            None => do_all_fit = false,
        }
    }
    do_all_fit
}
