//! Plots along the rows. However many there are, each line has a bounded number of points.

use std::ops::Range;

use ordeval::{Measure, Moments, Result};

use super::names::{distinct, shortened};
use super::plot::{CHARACTER, Plot, Span, colour};
use super::section::Section;
use crate::dataset::Dataset;
use crate::format::{counted, label, printable};

const MOST_POINTS: usize = 800;
/// More lines than this hide each other.
const MOST_TRACES: usize = 3;
const CLOSE_UP: usize = 500;
const MOST_BORDERS: usize = 60;
/// A rolling window is this many steps, out of at most [`STEPS`].
const WINDOW: usize = 20;
const STEPS: usize = 400;

/// The span of the truth and the predictions, but not so wide that a wild prediction flattens the
/// rest; and a sentence if any lie outside it.
pub(super) fn value_span(truth: &[f64], predictions: &[&[f64]]) -> (Span, &'static str) {
    let own = Span::of(truth.iter().copied());
    let reach = if own.length() > 0.0 { own.length() } else { f64::INFINITY };
    let is_near = |value: &f64| (own.0 - reach..=own.1 + reach).contains(value);
    let mut all = predictions.iter().copied().flatten().copied();
    let shown = Span::of(all.clone().filter(is_near).chain([own.0, own.1]));
    let is_cut = !all.all(|value| is_near(&value));
    (
        shown.padded(),
        if is_cut { " Predictions far off the scale are drawn at the edge." } else { "" },
    )
}

/// All the rows, and a close-up if that hides their detail.
pub(super) fn traces(section: &Section) -> Vec<Plot> {
    let rows = section.data().truth.len();
    let mut plots = vec![trace(section, "Traces", 0..rows)];
    if rows > 5 * MOST_POINTS {
        let start = (rows - CLOSE_UP) / 2;
        plots.push(trace(section, "Traces, close up at the middle", start..start + CLOSE_UP));
    }
    plots
}

fn trace(section: &Section, title: &str, rows: Range<usize>) -> Plot {
    let (data, systems) = (section.data(), section.systems.iter().take(MOST_TRACES));
    let truth = &data.truth[rows.clone()];
    let predictions: Vec<_> =
        systems.clone().map(|(_, card)| &card.system.values[rows.clone()]).collect();
    let (span, cut) = value_span(truth, &predictions);
    let mut plot = along_rows(title, 230.0, data, &rows, span, data.name);
    let width = rows.len().div_ceil(MOST_POINTS);
    let middle =
        |run: usize, values: &[f64]| (rows.start + run * width) as f64 + 0.5 * values.len() as f64;

    let mut lines = vec![("truth".to_string(), "truth", truth)];
    let named = systems.zip(predictions).enumerate();
    lines.extend(named.map(|(place, (&(name, _), values))| (colour(place), name, values)));
    if let [_, (_, name, _)] = &mut lines[..] {
        *name = "prediction";
    }
    for (class, _, values) in lines.iter().take(2).filter(|_| width > 1) {
        let runs = values.chunks(width).enumerate();
        let ends =
            runs.map(|(run, values)| (middle(run, values), Span::of(values.iter().copied())));
        let (low, high): (Vec<_>, Vec<_>) =
            ends.map(|(x, Span(low, high))| ([x, low], [x, high])).unzip();
        plot.line(
            &format!("band {class}"),
            low.into_iter().chain(high.into_iter().rev()).map(Some),
        );
    }
    for (class, _, values) in lines.iter().rev() {
        let mean = |(run, values): (usize, &[f64])| {
            Some([middle(run, values), values.iter().sum::<f64>() / values.len() as f64])
        };
        plot.line(&format!("line {class}"), values.chunks(width).enumerate().map(mean));
    }
    lines.iter().for_each(|(class, name, _)| plot.key(class, name));
    if width > 1 {
        let (run, first) = (counted(width, "row"), lines[1].1);
        plot.caption = format!(
            "Each point is the mean of {run}. Shading is their range, for truth and {}.",
            printable(first)
        );
    }
    plot.caption += cut;
    plot
}

/// CCC and RMSE in a window that slides along the rows.
pub(super) fn rolling(section: &Section) -> Result<Vec<Plot>> {
    let (data, rows) = (section.data(), section.data().truth.len());
    let step = rows.div_ceil(STEPS);
    if rows < 2 * WINDOW * step {
        return Ok(Vec::new());
    }
    let mut windows = Vec::new();
    for (_, card) in section.plotted() {
        let chunks = data.truth.chunks(step).zip(card.system.values.chunks(step));
        let steps = chunks.map(|(truth, prediction)| {
            let mut moments = Moments::new();
            moments.push_many_f64(truth, prediction).map(|_| moments)
        });
        let merged = |steps: &[Moments]| {
            let mut all = Moments::new();
            steps.iter().try_for_each(|step| all.merge(step)).map(|()| all)
        };
        let steps = steps.collect::<Result<Vec<_>>>()?;
        windows.push(steps.windows(WINDOW).map(merged).collect::<Result<Vec<_>>>()?);
    }
    let plot = |measure: Measure| {
        let read = |window: &Moments| match measure {
            Measure::Ccc => window.ccc_as(section.systems[0].1.ccc).ok(),
            _ => window.rmse().ok(),
        };
        let anchor = if measure == Measure::Ccc { 1.0 } else { 0.0 };
        let span =
            Span::of(windows.iter().flatten().filter_map(read).chain([0.0, anchor])).padded();
        let name = label(measure);
        let mut plot = along_rows(&format!("Rolling {name}"), 190.0, data, &(0..rows), span, &name);
        for (place, (own, (name, _))) in windows.iter().zip(section.plotted()).enumerate() {
            let point =
                |(first, window)| Some([((first + WINDOW / 2) * step) as f64, read(window)?]);
            plot.line(&format!("line {}", colour(place)), own.iter().enumerate().map(point));
            if windows.len() > 1 {
                plot.key(&colour(place), name);
            }
        }
        plot.caption = format!("Over the {} around each point.", counted(WINDOW * step, "row"));
        if measure == Measure::Ccc && !data.groups.is_empty() {
            plot.caption += " A window that spans groups pools them, which tends to raise CCC.";
        }
        plot
    };
    Ok([Measure::Ccc, Measure::Rmse].map(plot).into())
}

/// An empty plot with rows along the bottom, and the groups marked if they are few.
fn along_rows(
    title: &str,
    height: f64,
    data: &Dataset,
    rows: &Range<usize>,
    span: Span,
    name: &str,
) -> Plot {
    let mut plot = Plot::wide(title, height, [Span(rows.start as f64, rows.end as f64), span]);
    plot.x_ticks(1.0);
    plot.y_ticks();
    plot.axes("row", &shortened(name, 24));
    let groups = data.groups.iter();
    let groups = groups.filter(|group| group.rows.start < rows.end && group.rows.end > rows.start);
    if groups.clone().count() <= MOST_BORDERS {
        let names: Vec<_> = groups.clone().map(|group| group.name.as_str()).collect();
        let mut labels = Vec::new();
        for (place, group) in groups.enumerate() {
            let ends = [group.rows.start, group.rows.end].map(|row| [row as f64, span.1]);
            plot.upright("border", ends[0][0]);
            let [[left, _], [right, _]] = ends.map(|end| plot.pixels(end));
            if let room @ 5.. = ((right - left - 6.0) / CHARACTER) as usize {
                let label = distinct(&names, room).swap_remove(place);
                if !labels.contains(&label) {
                    plot.label("", ends[0], [3.0, -5.0], &label);
                    labels.push(label);
                }
            }
        }
    }
    plot
}
