//! Slices that do not fit together are an error, and never a panic.

use ordeval::Measure;
use ordeval_analysis::score::{Card, Settings};
use ordeval_analysis::{Dataset, Group, People, System};

#[test]
fn an_unfit_dataset_is_refused() {
    let system = |values| vec![System { values, ..System::default() }];
    let whole = Dataset { truth: &[1.0, 2.0], systems: system(&[2.0, 3.0]), ..Dataset::default() };
    let short_group = [Group { name: "a".into(), rows: 0..1 }];
    let settings = Settings { measures: vec![Measure::Mae], ..Settings::default() };
    for (data, expected) in [
        (Dataset { truth: &[], systems: system(&[]), ..whole.clone() }, "no rows"),
        (Dataset { truth: &[1.0], ..whole.clone() }, "length 1, but the predictions 2"),
        (Dataset { truth: &[1.0, f64::NAN], ..whole.clone() }, "not a finite number"),
        (Dataset { groups: &short_group, ..whole.clone() }, "cover the rows"),
        (Dataset { people: Some(People::new("id", &[0])), ..whole.clone() }, "needs a person"),
        (Dataset { gaps: &[2], ..whole.clone() }, "past the last row"),
    ] {
        let error = Card::new(&data, &data.systems[0], &settings).err().expect(expected);
        assert!(format!("{error:#}").contains(expected), "{error:#}");
    }
}
