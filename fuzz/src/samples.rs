//! Configs, and samples that suit them.

use ordeval::{Bands, Config, Scale};

use crate::draw::Draw;

/// Larger evaluators make a run slow, and take no other path.
pub const MOST_WORDS: usize = 12_000;

const ODD_FLOATS: [f32; 10] = [
    -0.0,
    1e-45,
    -1e-45,
    f32::MIN_POSITIVE,
    16_777_216.0,
    f32::MAX,
    f32::MIN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

fn range(draw: &mut Draw) -> (f32, f32) {
    let ranges = [
        (-1.0, 1.0),
        (-128.0, 127.0),
        (0.0, 0.3),
        (1.0, 9.0),
        (0.0, 1e-20),
        (-1e20, 1e20),
        (-5001.5, -5000.0),
        (1.0, 1f32.next_up()),
    ];
    if draw.one_in(8) { (draw.float(), draw.float()) } else { draw.pick(&ranges) }
}

/// A valid scale.
pub fn scale(draw: &mut Draw) -> Scale {
    let levels = match draw.below(16) {
        15 => 2 + draw.below(140),
        14 => 2 + draw.below(32),
        _ => 2 + draw.below(8),
    } as u32;
    let mut scale = if draw.one_in(2) {
        let (min, max) = range(draw);
        Scale::continuous(min, max, levels)
    } else {
        let min = draw.pick(&[0, 1, -3, 40, -1000, 16_777_000]);
        Scale::ordinal(min, min + levels as i32 - 1)
    };
    let asked = levels * draw.pick(&[1, 1, 1, 1, 1, 2, 3, 4, 33]) + draw.pick(&[0, 0, 0, 1, 7]);
    scale = scale.with_prediction_levels(asked);
    if draw.one_in(4) {
        let (low, high) = range(draw);
        scale = scale.with_output_range(low, high);
    }
    let (mut bands, mut level) = (Bands::NONE, 0);
    for cut in &mut bands.cuts[..draw.below(9)] {
        level += 1 + draw.below(3) as u16;
        *cut = if u32::from(level) < levels { level } else { 0 };
    }
    scale = scale.banded(bands);
    if draw.one_in(3) {
        scale = scale.with_cutoff_level(draw.below(levels as usize) as u32);
    }
    let is_small = (1..MOST_WORDS).contains(&Config::new(scale).words());
    if is_small { scale } else { Scale::PHQ8 }
}

/// A valid config on `scale`. Half of them have fixed bins.
pub fn config(draw: &mut Draw, scale: Scale) -> Config {
    let window = if draw.one_in(3) { draw.pick(&[3, 1, 2, 7, 16, 17, 33, 100, 300]) } else { 0 };
    Config::new(scale).with_window(window).with_flags(draw.below(32) as u32)
}

/// How samples lie. A batch keeps to one style, since the fast paths need uniform batches.
#[derive(Clone, Copy)]
pub enum Style {
    Levels,
    Near,
    Inside,
    /// Crowded into a hundredth of the scale, which after another style has bins halved.
    Timid,
    Wide,
    Extreme,
    Hostile,
}

impl Style {
    pub fn new(draw: &mut Draw) -> Self {
        use Style::*;
        draw.pick(&[Levels, Near, Inside, Timid, Wide, Extreme, Hostile])
    }

    pub fn sample(self, draw: &mut Draw, scale: &Scale) -> (f32, f32) {
        let steps = scale.levels() - u32::from(scale.is_ordinal());
        let level = |draw: &mut Draw| draw.below(steps as usize + 1) as f64 / f64::from(steps);
        let anywhere = |draw: &mut Draw| draw.below(1 << 16) as f64 / 65_535.0;
        let truth = match self {
            Self::Extreme => draw.pick(&[0.0, 1.0]),
            Self::Levels => level(draw),
            _ if scale.is_ordinal() => level(draw),
            Self::Timid => 0.3 + anywhere(draw) / 100.0,
            _ => anywhere(draw),
        };
        let prediction = match self {
            Self::Levels | Self::Hostile => level(draw),
            Self::Near => truth + draw.pick(&[0.0, 0.125, -0.01]),
            Self::Inside => anywhere(draw),
            Self::Timid => 0.3 + anywhere(draw) / 100.0,
            Self::Wide => anywhere(draw) * 10.0 - 4.5,
            Self::Extreme => draw.pick(&[-4.0, 5.0, -9.0, 9.0]),
        };
        let own = (scale.min(), scale.max());
        let at = |share: f64, (low, high): (f32, f32)| {
            let value = f64::from(low) + share * (f64::from(high) - f64::from(low));
            (if (value - value.round()).abs() < 1e-9 && high - low >= 1.0 {
                value.round()
            } else {
                value
            }) as f32
        };
        let sample = (at(truth, own), at(prediction, scale.output_range().unwrap_or(own)));
        match self {
            Self::Hostile => (spoil(draw, sample.0), spoil(draw, sample.1)),
            _ => sample,
        }
    }
}

fn spoil(draw: &mut Draw, value: f32) -> f32 {
    match draw.below(8) {
        4 => value.next_up(),
        5 => value.next_down(),
        6 => draw.pick(&ODD_FLOATS),
        7 => draw.float(),
        _ => value,
    }
}

/// A few samples that the fuzzer chooses, or up to `most` from a seed, with a few spoiled.
pub fn batch(draw: &mut Draw, scale: &Scale, most: usize) -> Vec<(f32, f32)> {
    let style = Style::new(draw);
    if !draw.one_in(3) {
        return (0..draw.below(8)).map(|_| style.sample(draw, scale)).collect();
    }
    let limit = if draw.one_in(16) { most } else { most.min(100) };
    let (count, mut random) = (1 + draw.below(limit), draw.endless());
    let mut samples: Vec<_> = (0..count).map(|_| style.sample(&mut random, scale)).collect();
    for _ in 0..draw.below(3) {
        samples[draw.below(count)] = Style::Hostile.sample(draw, scale);
    }
    samples
}
