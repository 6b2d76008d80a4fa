//! The paper's figure 2: a box plot for each measure and run.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::experiment::{MEASURES, Series, Spread};

const FONT: &str = "sans-serif";
const RUN: RGBColor = RGBColor(0, 114, 178);
const BASELINE: RGBColor = RGBColor(213, 94, 0);
const KEY: &str = "Blue: the paper's runs. Orange: answers that ignore the texts. \
                   Boxes: quartiles and median. Whiskers: worst and best repeat.";

/// Draws the four panels as SVG.
pub fn draw(all: &[Series], title: &str) -> Result<String> {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (1000, 720)).into_drawing_area();
        page.fill(&WHITE)?;
        let (head, body) = page.split_vertically(66);
        head.draw(&Text::new(title, (24, 14), (FONT, 24)))?;
        head.draw(&Text::new(KEY, (24, 44), (FONT, 16)))?;
        for (measure, area) in body.split_evenly((2, 2)).iter().enumerate() {
            panel(area, all, measure)?;
        }
        page.present()?;
    }
    Ok(svg)
}

fn panel(area: &DrawingArea<SVGBackend, Shift>, all: &[Series], measure: usize) -> Result<()> {
    let spreads: Vec<_> = all.iter().map(|series| series.spreads()[measure]).collect();
    let bottom = spreads.iter().map(|spread| spread.lowest).fold(100.0, f32::min);
    let top = spreads.iter().map(|spread| spread.highest).fold(0.0, f32::max);
    let mut chart = ChartBuilder::on(area)
        .caption(format!("{} (%), higher is better", MEASURES[measure]), (FONT, 19))
        .margin(12)
        .x_label_area_size(28)
        .y_label_area_size(40)
        .build_cartesian_2d(-0.5..all.len() as f32 - 0.5, bottom - 2.0..top + 2.0)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, 16))
        .x_labels(all.len() + 1)
        .x_label_formatter(&|x| all.get(x.round() as usize).map_or("", |s| &s.name).to_owned())
        .y_labels(8)
        .y_label_formatter(&|y| format!("{y}"))
        .draw()?;

    for (place, (series, spread)) in all.iter().zip(spreads).enumerate() {
        let Spread { lowest, quartiles: [lower, median, upper], highest } = spread;
        let (x, colour) = (place as f32, if series.is_baseline { BASELINE } else { RUN });
        let across = |y, reach: f32| [(x - reach, y), (x + reach, y)];
        let corners = [(x - 0.3, upper), (x + 0.3, lower)];
        let styles = [colour.mix(0.25).filled(), colour.stroke_width(1)];
        chart.draw_series(styles.map(|style| Rectangle::new(corners, style)))?;
        let lines = [
            ([(x, lowest), (x, lower)], 1),
            ([(x, upper), (x, highest)], 1),
            (across(lowest, 0.12), 1),
            (across(highest, 0.12), 1),
            (across(median, 0.3), 3),
        ];
        chart.draw_series(
            lines.map(|(ends, width)| PathElement::new(ends, colour.stroke_width(width))),
        )?;
    }
    Ok(())
}
