//! Truth so far from all the rest that it is more likely a mark for "no value".

/// What forms and annotators write for "no value", with either sign.
const MARKERS: [f64; 12] = [9., 77., 88., 98., 99., 255., 777., 888., 998., 999., 9999., 99999.];
/// Fewer values than this say little about their range.
const FEWEST: usize = 5;

/// The first row that is far from the others, with their range. `is_usable` says which count.
pub fn stray(values: &[f64], is_usable: impl Fn(f64) -> bool) -> Option<(usize, [f64; 2])> {
    let range = |is_left_out: &dyn Fn(f64) -> bool| {
        let kept = values.iter().copied().filter(|&value| is_usable(value) && !is_left_out(value));
        kept.fold(([f64::MAX, f64::MIN], 0), |([low, high], count), value| {
            ([low.min(value), high.max(value)], count + 1)
        })
    };
    let is_marker = |value: f64| {
        value == -1.0 || value == -5.0 || (value.abs() >= 9.0 && MARKERS.contains(&value.abs()))
    };
    let (mut ends, mut inner) = ([f64::MAX, f64::MIN], [f64::MAX, f64::MIN]);
    for value in values.iter().copied().filter(|&value| is_usable(value)) {
        // `inner` holds the second lowest value and the second highest.
        if value < inner[0] && value != ends[0] {
            (ends[0], inner[0]) = (value.min(ends[0]), value.max(ends[0]));
        }
        if value > inner[1] && value != ends[1] {
            (ends[1], inner[1]) = (value.max(ends[1]), value.min(ends[1]));
        }
    }
    let is_lone =
        |end: usize| (ends[end] - inner[end]).abs() > 4.0 * (inner[end] - ends[1 - end]).abs();
    let suspect =
        (0..2).filter(|&end| is_marker(ends[end]) || (inner[0] < inner[1] && is_lone(end)));
    suspect.map(|end| ends[end]).find_map(|value| {
        let ([low, high], count) = range(&|other| {
            other == value
                || (is_marker(value) && other != -1.0 && is_marker(other) && other.abs() != 9.0)
        });
        let (span, distance) = (high - low, (low - value).max(value - high));
        let is_far = match value {
            // Aff-Wild2 writes this for a frame that nobody could rate.
            -5.0 if low >= -1.0 && high <= 1.0 => count > 0,
            _ if !is_marker(value) => {
                count >= FEWEST && distance > span * if value.fract() == 0.0 { 4.0 } else { 10.0 }
            }
            _ if value < 0.0 && low >= 0.0 => value <= -9.0 || (high >= 8.0 && count >= FEWEST),
            _ if value.abs() <= 9.0 => {
                count >= FEWEST
                    && span > 0.0
                    && distance >= span * if count < 20 { 2.0 } else { 1.0 }
            }
            _ => distance >= 0.5 * span && (count >= FEWEST || distance >= 5.0 * span),
        };
        let row = values.iter().position(|&other| other == value)?;
        (is_far && count > 0).then_some((row, [low, high]))
    })
}
