//! Each experiment's results as SVG.

mod canvas;

use std::ops::Range;

use anyhow::{Context, Result};
use canvas::{ACCENT, Area, Axis, MAIN, PALE, Panel, svg};
use plotters::style::{BLACK, RGBColor};

use crate::constants::Constants;
use crate::signals::Filtered;
use crate::swaps::five_numbers;
use crate::systems::widest_tie;
use crate::{Point, extremes};

const RHO: &str = "Spearman's rho";
const CUTOFF: &str = "cutoff (1 is the Nyquist frequency)";

fn plain(value: &f64) -> String {
    // Adding zero turns -0 into 0.
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}

fn percent(share: &f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn power_of_ten(exponent: &f64) -> String {
    plain(&10f64.powf(*exponent))
}

fn padded(values: impl IntoIterator<Item = f64>) -> Range<f64> {
    let (low, high) = extremes(values);
    low - 0.12 * (high - low)..high + 0.12 * (high - low)
}

/// Figure 1.
pub fn constants(constants: &Constants) -> Result<String> {
    let Constants { rmse, accuracy, best_score, best_accuracy } = constants;
    svg(320, |area| {
        let (left, right) = area.split_horizontally(480);
        let x = Axis("the constant prediction", -0.9..rmse.len() as f64 - 0.1, 7, &plain);
        let y = Axis("RMSE", 0.0..1.1 * extremes(rmse.iter().copied()).1, 6, &plain);
        let title = format!("(a) Always predicting {best_score} has RMSE {:.2}", rmse[*best_score]);
        let panel = Panel::new(&left, &title, x, y)?;
        for (level, &rmse) in rmse.iter().enumerate() {
            let x = level as f64;
            let colour = if x == *best_score as f64 { ACCENT } else { MAIN };
            panel.block([(x - 0.4, 0.0), (x + 0.4, rmse)], colour)?;
        }

        let name = |band: &f64| accuracy[*band as usize].0.clone();
        let x = Axis("the constant band", -0.6..4.6, 6, &name);
        let y = Axis("accuracy", 0.0..1.15 * best_accuracy.score, 6, &percent);
        let title = format!("(b) The best band has accuracy {}", percent(&best_accuracy.score));
        let panel = Panel::new(&right, &title, x, y)?;
        for (band, &(_, accuracy)) in accuracy.iter().enumerate() {
            let (x, colour) =
                (band as f64, if accuracy == best_accuracy.score { ACCENT } else { MAIN });
            panel.block([(x - 0.35, 0.0), (x + 0.35, accuracy)], colour)?;
            panel.text((x, accuracy), 10, &percent(&accuracy), BLACK)?;
        }
        Ok(())
    })
}

/// Figure 2. The pair with the highest rho at the lowest cutoff is drawn in full.
pub fn constant_rmse(pairs: &[Vec<Filtered>]) -> Result<String> {
    let shown = pairs.iter().max_by(|a, b| a[0].point.rho.total_cmp(&b[0].point.rho));
    let shown = shown.context("no signals")?;
    svg(540, |area| {
        let (top, bottom) = area.split_vertically(310);
        let title = "(a) Twelve pairs of signals, all with RMSE 1 at every cutoff";
        let x = Axis(CUTOFF, -4.0..0.0, 5, &power_of_ten);
        let panel = Panel::new(&top, title, x, Axis(RHO, -1.0..1.0, 5, &plain))?;
        for (pair, colour, width) in
            pairs.iter().map(|pair| (pair, PALE, 1)).chain([(shown, MAIN, 3)])
        {
            panel.line(pair.iter().map(|at| (at.cutoff.log10(), at.point.rho)), colour, width)?;
        }
        panel.text((-0.8, 0.75), 0, "dark line: the pair in (b) and (c)", MAIN)?;
        let (left, right) = bottom.split_horizontally(440);
        signals(&left, "(b)", &shown[0], 10)?;
        signals(&right, "(c)", &shown[shown.len() - 1], 1)
    })
}

/// A hundred samples, `step` apart.
fn signals(area: &Area, letter: &str, pair: &Filtered, step: usize) -> Result<()> {
    let [truth, prediction] = pair.signals.each_ref().map(|signal| {
        signal.iter().enumerate().step_by(step).take(100).map(|(x, &y)| (x as f64, y))
    });
    let title = format!("{letter} Cutoff {}: rho {:.2}", plain(&pair.cutoff), pair.point.rho);
    let Range { start, end } = padded(truth.clone().chain(prediction.clone()).map(|(_, y)| y));
    let width = 100.0 * step as f64;
    let x = Axis("sample", 0.0..width, 6, &plain);
    let panel = Panel::new(area, &title, x, Axis("value", start..end, 5, &plain))?;
    for (signal, name, colour, x) in
        [(truth, "truth", MAIN, 0.74), (prediction, "prediction", ACCENT, 0.91)]
    {
        panel.line(signal, colour, 2)?;
        panel.text((x * width, start), -38, name, colour)?;
    }
    Ok(())
}

/// Figure 3, with tables of shaded cells for the paper's surfaces.
pub fn cutoff_and_offset(grid: &[(f64, Vec<Point>)]) -> Result<String> {
    let map = |area: &Area, title: &str, value: fn(&Point) -> f64, digits: usize| {
        let x = Axis(CUTOFF, -4.25..0.25, 5, &power_of_ten);
        let panel = Panel::new(area, title, x, Axis("offset", -0.5..5.5, 7, &plain))?;
        let most = extremes(grid.iter().flat_map(|(_, points)| points.iter().map(value))).1;
        for (cutoff, points) in grid {
            for (offset, value) in points.iter().map(value).enumerate() {
                let (x, y) = (cutoff.log10(), offset as f64);
                let shade = |darkest: f64| (250.0 - (250.0 - darkest) * value / most) as u8;
                let colour = RGBColor(shade(86.0), shade(170.0), shade(228.0));
                panel.block([(x - 0.25, y - 0.5), (x + 0.25, y + 0.5)], colour)?;
                panel.text(
                    (x, y),
                    0,
                    &format!("{value:.digits$}").replace("-0.00", "0.00"),
                    BLACK,
                )?;
            }
        }
        Ok(())
    };
    svg(320, |area| {
        let (left, right) = area.split_horizontally(440);
        map(&left, "(a) RMSE follows the offset", |point| point.score, 1)?;
        map(&right, "(b) Spearman's rho ignores it", |point| point.rho, 2)
    })
}

/// Figure 4. Whiskers reach the least and the greatest value.
pub fn swaps(severities: &[Vec<Point>]) -> Result<String> {
    let boxes = |area: &Area, title: &str, y: Axis, value: fn(&Point) -> f64| {
        let x = Axis("severity: the furthest swap, in classes", 0.4..4.6, 5, &plain);
        let panel = Panel::new(area, title, x, y)?;
        for (trials, x) in severities.iter().zip((1..).map(f64::from)) {
            let [least, lower, median, upper, most] = five_numbers(trials, value);
            panel.line([(x, least), (x, most)], MAIN, 1)?;
            panel.block([(x - 0.25, lower), (x + 0.25, upper)], PALE)?;
            for (y, reach, colour) in
                [(least, 0.1, MAIN), (median, 0.25, ACCENT), (most, 0.1, MAIN)]
            {
                panel.line([(x - reach, y), (x + reach, y)], colour, 2)?;
            }
        }
        Ok(())
    };
    svg(320, |area| {
        let (left, right) = area.split_horizontally(440);
        let y = Axis("accuracy", 0.0..1.0, 6, &percent);
        boxes(&left, "(a) Accuracy cannot see severity", y, |point| point.score)?;
        let y = Axis(RHO, -0.5..1.0, 5, &plain);
        boxes(&right, "(b) Rho falls as it grows", y, |point| point.rho)
    })
}

/// Rho against a score, with a line between the two points of the widest tie.
fn scatter<'a, 'b>(
    area: &'a Area<'b>,
    title: &str,
    (name, format): (&str, &dyn Fn(&f64) -> String),
    points: &[Point],
) -> Result<Panel<'a, 'b>> {
    let x = Axis(name, padded(points.iter().map(|point| point.score)), 7, format);
    let y = Axis(RHO, padded(points.iter().map(|point| point.rho)), 7, &plain);
    let panel = Panel::new(area, title, x, y)?;
    let tie: Vec<_> = widest_tie(points).into_iter().flatten().collect();
    panel.line(tie.iter().map(|point| (point.score, point.rho)), ACCENT, 1)?;
    for point in points {
        panel.dot((point.score, point.rho), if tie.contains(point) { ACCENT } else { MAIN })?;
    }
    Ok(panel)
}

/// Figure 5.
pub fn folds([regressor, classifier]: &[Vec<Point>; 2]) -> Result<String> {
    svg(340, |area| {
        let (left, right) = area.split_horizontally(440);
        scatter(&left, "(a) The folds of one regressor", ("RMSE", &plain), regressor)?;
        scatter(&right, "(b) The folds of one classifier", ("accuracy", &percent), classifier)?;
        Ok(())
    })
}

/// Figure 6.
pub fn systems(systems: &[(&str, Point)]) -> Result<String> {
    let points: Vec<_> = systems.iter().map(|&(_, point)| point).collect();
    svg(380, |area| {
        let title = "Eight made-up systems: RMSE and rho put them in different orders";
        let panel = scatter(&area, title, ("RMSE", &plain), &points)?;
        for (name, point) in systems {
            // Keep clear of the line, which rises from the tie's lower point.
            let is_lower = widest_tie(&points).is_some_and(|[lower, _]| lower == *point);
            panel.text((point.score, point.rho), if is_lower { -14 } else { 14 }, name, BLACK)?;
        }
        Ok(())
    })
}
