//! The look that the figures share, over `plotters`.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// These stay distinct with any common colour blindness.
pub const MAIN: RGBColor = RGBColor(0, 114, 178);
pub const ACCENT: RGBColor = RGBColor(213, 94, 0);
pub const PALE: RGBColor = RGBColor(166, 204, 230);
const FONT: &str = "sans-serif";

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Place = (f64, f64);

/// A figure as SVG.
pub fn svg(height: u32, draw: impl FnOnce(Area) -> Result<()>) -> Result<String> {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, (880, height)).into_drawing_area();
    area.fill(&WHITE)?;
    draw(area)?;
    // Attributes that repeat a default are a third of the file.
    let text = text.replace(" opacity=\"1\"", "").replace(" stroke-width=\"1\"", "");
    let font = format!(" font-family=\"{FONT}\"");
    Ok(text.replace(&font, "").replacen("<svg", &format!("<svg{font}"), 1))
}

/// An axis: its title, its range, about how many ticks it has, and how to write one.
pub struct Axis<'a>(pub &'a str, pub Range<f64>, pub usize, pub &'a dyn Fn(&f64) -> String);

/// One pair of axes.
pub struct Panel<'a, 'b>(
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>,
);

impl<'a, 'b> Panel<'a, 'b> {
    pub fn new(area: &'a Area<'b>, title: &str, x: Axis, y: Axis) -> Result<Self> {
        let mut chart = ChartBuilder::on(area)
            .caption(title, (FONT, 18))
            .margin(10)
            .margin_right(20)
            .x_label_area_size(44)
            .y_label_area_size(58)
            .build_cartesian_2d(x.1, y.1)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(RGBColor(230, 230, 230))
            .label_style((FONT, 15))
            .x_desc(x.0)
            .x_labels(x.2)
            .x_label_formatter(x.3)
            .y_desc(y.0)
            .y_labels(y.2)
            .y_label_formatter(y.3)
            .draw()?;
        Ok(Self(chart))
    }

    pub fn line(
        &self,
        places: impl IntoIterator<Item = Place>,
        colour: RGBColor,
        width: u32,
    ) -> Result<()> {
        let path = PathElement::new(Vec::from_iter(places), colour.stroke_width(width));
        Ok(self.0.plotting_area().draw(&path)?)
    }

    pub fn block(&self, corners: [Place; 2], colour: RGBColor) -> Result<()> {
        Ok(self.0.plotting_area().draw(&Rectangle::new(corners, colour.filled()))?)
    }

    pub fn dot(&self, place: Place, colour: RGBColor) -> Result<()> {
        Ok(self.0.plotting_area().draw(&Circle::new(place, 4, colour.filled()))?)
    }

    /// Text that is centred this many pixels above a place.
    pub fn text(&self, place: Place, above: i32, text: &str, colour: RGBColor) -> Result<()> {
        let style = (FONT, 14).into_font().color(&colour).pos(Pos::new(HPos::Center, VPos::Center));
        let label = EmptyElement::at(place) + Text::new(text.to_owned(), (0, -above), style);
        Ok(self.0.plotting_area().draw(&label)?)
    }
}
