//! A plot as shapes and labels, which `plot.svg` draws and `report.css` colours by class.

use crate::format::{counted, printable};

const NARROW: f64 = 360.0;
const WIDE: f64 = 1160.0;
const LEFT: f64 = 56.0;
const RIGHT: f64 = 14.0;
const TOP: f64 = 18.0;
const BOTTOM: f64 = 40.0;
/// About the width of a character in a label.
pub(super) const CHARACTER: f64 = 6.6;

/// The values at the two ends of an axis.
#[derive(Clone, Copy)]
pub(super) struct Span(pub f64, pub f64);

impl Span {
    /// From the least value to the greatest.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let widen = |Self(low, high), value: f64| Self(low.min(value), high.max(value));
        values.into_iter().fold(Self(f64::INFINITY, f64::NEG_INFINITY), widen)
    }

    /// With a margin, and some length even for one value or none.
    pub fn padded(self) -> Self {
        let Self(low, high) = if self.0 <= self.1 { self } else { Self(0.0, 1.0) };
        let size = low.abs().max(high.abs());
        let margin = match high - low {
            length if length > 1e-12 * size => 0.05 * length,
            _ if size > 0.0 => 0.1 * size,
            _ => 1.0,
        };
        Self(low - margin, high + margin)
    }

    pub fn length(self) -> f64 {
        self.1 - self.0
    }

    /// Where a value lies, from 0 to 1. Those outside go to the ends.
    pub fn share(self, value: f64) -> f64 {
        ((value - self.0) / self.length()).clamp(0.0, 1.0)
    }

    /// Up to about `most` round values, with their labels.
    fn ticks(self, most: f64, least_step: f64) -> Vec<(f64, String)> {
        let rough = (self.length() / most).max(least_step);
        let power = 10f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= rough).unwrap_or(10.0) * power;
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let label = |value: f64| match value.abs() {
            0.0 => "0".into(),
            size if size >= 1e9 || decimals > 5 => format!("{:e}", value as f32),
            1e3.. if value > 0.0 && decimals == 0 => grouped(value.round() as u64),
            _ => format!("{value:.decimals$}"),
        };
        let first = (self.0 / step).ceil();
        let values = (0..=most as u32).map(|tick| (first + f64::from(tick)) * step);
        values.filter(|&value| value <= self.1).map(|value| (value, label(value))).collect()
    }
}

/// An SVG path.
pub(super) struct Shape {
    pub class: String,
    pub path: String,
}

pub(super) struct Label {
    pub class: &'static str,
    pub at: [f64; 2],
    pub text: String,
}

/// Methods take places in the data's units unless they say pixels.
pub(super) struct Plot {
    pub title: String,
    pub caption: String,
    pub size: [f64; 2],
    pub shapes: Vec<Shape>,
    pub labels: Vec<Label>,
    /// Classes and names.
    pub legend: Vec<(String, String)>,
    /// The room on the left for labels, in pixels.
    pub left: f64,
    /// The same on the right.
    pub right: f64,
    spans: [Span; 2],
}

impl Plot {
    /// A third of the page.
    pub fn narrow(title: &str, spans: [Span; 2]) -> Self {
        Self {
            title: printable(title),
            caption: String::new(),
            size: [NARROW, 330.0],
            shapes: Vec::new(),
            labels: Vec::new(),
            legend: Vec::new(),
            left: LEFT,
            right: RIGHT,
            spans,
        }
    }

    /// The whole width of the page.
    pub fn wide(title: &str, height: f64, spans: [Span; 2]) -> Self {
        Self { size: [WIDE, height], ..Self::narrow(title, spans) }
    }

    pub fn is_wide(&self) -> bool {
        self.size[0] == WIDE
    }

    pub fn pixels(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [width, height] = self.size;
        [
            self.left + self.spans[0].share(x) * (width - self.left - self.right),
            TOP + (1.0 - self.spans[1].share(y)) * (height - TOP - BOTTOM),
        ]
    }

    fn point(&self, command: char, at: [f64; 2]) -> String {
        let [x, y] = self.pixels(at);
        format!("{command}{x:.1} {y:.1}")
    }

    fn shape(&mut self, class: &str, path: String) {
        self.shapes.extend((!path.is_empty()).then(|| Shape { class: class.into(), path }));
    }

    /// A line, which breaks at each `None`.
    pub fn line(&mut self, class: &str, points: impl IntoIterator<Item = Option<[f64; 2]>>) {
        let (mut path, mut command) = (String::new(), 'M');
        for point in points {
            path.extend(point.map(|at| self.point(command, at)));
            command = if point.is_some() { 'L' } else { 'M' };
        }
        self.shape(class, path);
    }

    /// Dots, drawn as lines of no length with round caps.
    pub fn dots(&mut self, class: &str, points: impl IntoIterator<Item = [f64; 2]>) {
        self.shape(class, points.into_iter().map(|at| self.point('M', at) + "h0").collect());
    }

    /// Rectangles, by opposite corners.
    pub fn boxes(&mut self, class: &str, boxes: impl IntoIterator<Item = [[f64; 2]; 2]>) {
        let outline = |corners: [[f64; 2]; 2]| {
            let [[left, low], [right, high]] = corners.map(|corner| self.pixels(corner));
            format!("M{left:.0} {low:.0}H{right:.0}V{high:.0}H{left:.0}z")
        };
        self.shape(class, boxes.into_iter().map(outline).collect());
    }

    /// Text, moved from its place by some pixels.
    pub fn label(
        &mut self,
        class: &'static str,
        at: [f64; 2],
        [right, down]: [f64; 2],
        text: &str,
    ) {
        let [x, y] = self.pixels(at);
        let at = [x + right, y + down].map(f64::round);
        self.labels.push(Label { class, at, text: printable(text) });
    }

    pub fn key(&mut self, class: &str, name: &str) {
        self.legend.push((class.into(), printable(name)));
    }

    /// A line from bottom to top.
    pub fn upright(&mut self, class: &str, x: f64) {
        self.line(class, [self.spans[1].0, self.spans[1].1].map(|y| Some([x, y])));
    }

    /// A line from side to side.
    pub fn level(&mut self, class: &str, y: f64) {
        self.line(class, [self.spans[0].0, self.spans[0].1].map(|x| Some([x, y])));
    }

    pub fn x_tick(&mut self, x: f64, text: &str) {
        self.label("middle", [x, self.spans[1].0], [0.0, 16.0], text);
    }

    pub fn y_tick(&mut self, y: f64, text: &str) {
        self.label("end", [self.spans[0].0, y], [-6.0, 4.0], text);
    }

    /// Names the axes.
    pub fn axes(&mut self, x: &str, y: &str) {
        let [Span(left, right), Span(low, high)] = self.spans;
        self.label("axis middle", [0.5 * (left + right), low], [0.0, 34.0], x);
        self.label("axis upright", [left, 0.5 * (low + high)], [12.0 - self.left, 0.0], y);
    }

    /// Round values along the bottom, at least `least_step` apart.
    pub fn x_ticks(&mut self, least_step: f64) {
        self.mark_x(if self.is_wide() { 12.0 } else { 6.0 }, least_step, !self.is_wide());
    }

    /// Round values along the bottom, with lines, and as many as the margins leave room for.
    pub fn x_ticks_with_grid(&mut self) {
        let room = self.size[0] - self.left - self.right;
        self.mark_x((room / 45.0).floor().clamp(2.0, 10.0), 0.0, true);
    }

    fn mark_x(&mut self, most: f64, least_step: f64, has_grid: bool) {
        for (x, text) in self.spans[0].ticks(most, least_step) {
            if has_grid {
                self.upright("grid", x);
            }
            let is_cut_off =
                self.pixels([x, 0.0])[0] + 0.5 * CHARACTER * text.len() as f64 > self.size[0];
            if !is_cut_off {
                self.x_tick(x, &text);
            }
        }
    }

    /// Round values up the side.
    pub fn y_ticks(&mut self) {
        for (y, text) in self.spans[1].ticks(6.0, 0.0) {
            self.level("grid", y);
            self.y_tick(y, &text);
        }
    }
}

/// The class of a system's colour.
pub(super) fn colour(place: usize) -> String {
    format!("c{place}")
}

/// A count with commas, and no noun.
pub(super) fn grouped(count: u64) -> String {
    counted(count as usize, "").trim_end_matches([' ', 's']).into()
}
