//! Fixed point and bins, written from `docs/snapshot-format.md` and not from the library.

use ordeval::Scale;

#[derive(Clone, Copy)]
struct Grid {
    origin: f32,
    unit: f32,
    low: i64,
    span: i64,
}

impl Grid {
    fn new((min, max): (f32, f32)) -> Self {
        let span = max - min;
        let unit = 2f64.powi(26 - f64::from(span).log2().ceil() as i32) as f32;
        let origin = if min.abs().max(max.abs()) > 16.0 * span { min } else { 0.0 };
        let [low, high] = [min, max].map(|bound| ((bound - origin) * unit) as i64);
        Self { origin, unit, low, span: high - low }
    }

    fn steps(&self, value: f32) -> i64 {
        (((value - self.origin) * self.unit) as i64).saturating_sub(self.low)
    }
}

pub struct Steps {
    scale: Scale,
    grid: Grid,
    output: Grid,
}

impl Steps {
    pub fn new(scale: Scale) -> Self {
        let own = (scale.min(), scale.max());
        Self { scale, grid: Grid::new(own), output: Grid::new(scale.output_range().unwrap_or(own)) }
    }

    /// The steps in one of the scale's units.
    pub fn unit(&self) -> f64 {
        self.grid.unit.into()
    }

    pub fn truth(&self, truth: f32) -> i64 {
        self.grid.steps(truth)
    }

    pub fn is_wild(&self, prediction: f32) -> bool {
        !(-4 * self.output.span..=5 * self.output.span).contains(&self.output.steps(prediction))
    }

    pub fn prediction(&self, prediction: f32) -> i64 {
        let (steps, span) = (self.output.steps(prediction), self.grid.span);
        if self.is_wild(prediction) {
            return if steps > 0 { 5 * span } else { -4 * span };
        }
        let gain = ((span as u64) << 30).div_ceil(self.output.span as u64) as i64;
        (steps * gain + (1 << 29)) >> 30
    }

    /// The levels of a sample's truth and prediction.
    pub fn cell(&self, (truth, prediction): (f32, f32)) -> (u32, u32) {
        let (rows, Grid { unit, span, .. }) = (u64::from(self.scale.levels()), self.grid);
        let (lift, width) = if self.scale.is_ordinal() {
            (unit as i64 / 2, span as u64 + unit as u64)
        } else {
            let largest = self.scale.min().abs().max(self.scale.max().abs());
            let last_place = ((largest.next_up() - largest) * unit).clamp(1.0, 65_536.0);
            (1 + (last_place as i64).min(span / (1024 * rows as i64)), span as u64)
        };
        let ratio = (rows << 44).div_ceil(width);
        let highest = (((rows << 44) - 1) / ratio).min(width - 1);
        let level =
            |steps: i64| (((steps + lift).clamp(0, highest as i64) as u64 * ratio) >> 44) as u32;
        (level(self.truth(truth)), level(self.prediction(prediction)))
    }
}
