//! `score` and `compare`: finding the layout, choosing columns and joining rows.

use ordeval_fuzz::draw::Draw;

use crate::command::{Folder, assert_scores};
use crate::dialect::{self, Dialect, Header, Table};

/// Samples on the scale 0..8, with any keys that identify them.
pub struct Data {
    pub samples: Vec<(f64, f64)>,
    pub is_keyed: bool,
    has_videos: bool,
    names: [&'static str; 2],
}

impl Data {
    pub fn new(draw: &mut Draw) -> Self {
        let (count, parts) = (1 + draw.below(20), draw.pick(&[[4, 4], [1, 4], [1, 1]]));
        let mut random = draw.endless();
        let mut sample = |place| {
            // The layout is found from the first rows, so the fuzzer chooses those.
            let mut below = |limit| if place < 2 { draw.below(limit) } else { random.below(limit) };
            let [truth, prediction] = parts.map(|parts| below(8 * parts + 1) as f64 / parts as f64);
            (truth, prediction - 1.0)
        };
        let samples = (0..count).map(&mut sample).collect();
        let names = draw.pick(&[["truth", "prediction"], ["valence_true", "valence_pred"]]);
        let is_keyed = draw.one_in(2);
        Self { samples, is_keyed, has_videos: is_keyed && draw.one_in(2), names }
    }

    /// The keys, and then the truth (0) or the predictions (1) or both.
    pub fn table(&self, columns: &[usize]) -> Table {
        let keys = [self.has_videos.then_some("video"), self.is_keyed.then_some("time")];
        let names = keys.into_iter().flatten().chain(columns.iter().map(|&at| self.names[at]));
        let row = |(place, sample): (usize, &(f64, f64))| {
            let video = self.has_videos.then(|| format!("clip_{}", place / 6));
            let frame = if self.has_videos { place % 6 } else { place };
            let time = self.is_keyed.then(|| (frame as f64 / 2.0).to_string());
            let values = columns.iter().map(|&at| [sample.0, sample.1][at].to_string());
            video.into_iter().chain(time).chain(values).collect()
        };
        Table {
            header: names.map(String::from).collect(),
            rows: self.samples.iter().enumerate().map(row).collect(),
        }
    }

    /// The table of one file. Columns change places only if a header names them.
    pub fn whole_table(&self, dialect: &Dialect, draw: &mut Draw) -> Table {
        let is_swapped = dialect.header != Header::Absent && draw.one_in(2);
        self.table(if is_swapped { &[1, 0] } else { &[0, 1] })
    }
}

/// A clean table gives its own scores or, where a reader has reason to ask, an error.
pub fn clean(draw: &mut Draw, folder: &Folder) {
    let (data, first) = (Data::new(draw), Dialect::new(draw));
    let (mut is_unmistakable, mut lists, is_named) = (true, Vec::new(), draw.one_in(2));
    let mut write = |name, dialect: &Dialect, table: Table| {
        lists.push((
            dialect.header == Header::Absent,
            format!("--columns {}", table.header.join(",")),
        ));
        is_unmistakable &= dialect.is_unmistakable(&table);
        folder.write(name, &dialect.write(&table));
    };
    let paths = if draw.one_in(2) {
        let second = Dialect::new(draw);
        let mut predictions = data.table(&[1]);
        if data.is_keyed && first.header != Header::Absent && second.header != Header::Absent {
            draw.shuffle(&mut predictions.rows);
        }
        write("truth/a.csv", &first, data.table(&[0]));
        write("model/a.txt", &second, predictions);
        draw.pick(&["@truth/a.csv @model/a.txt", "@truth @model"])
    } else {
        write("both.csv", &first, data.whole_table(&first, draw));
        "@both.csv"
    };
    let is_named = is_named && lists.iter().any(|(is_bare, _)| *is_bare);
    let columns: Vec<_> = lists.into_iter().map(|(_, list)| list).filter(|_| is_named).collect();
    let line = format!("score {paths} {} --json --intervals off", columns.join(" "));
    // Values may raise a doubt, but change no score.
    let outcome = folder.run(&line).or_else(|error| match error.contains("--as-is") {
        true => folder.run(&format!("{line} --as-is")),
        false => Err(error),
    });
    match outcome {
        Ok(output) => {
            let results = output[0]["results"].as_array().unwrap();
            assert_eq!(results.len(), 1);
            assert_scores(&results[0], &data.samples);
        }
        Err(error) => assert!(!is_unmistakable, "{error}"),
    }
}

/// Each run takes at most one of each list.
const OPTIONS: [&[&str]; 17] = [
    &["--json", "--json", "--csv"],
    &["--scale phq8", "--scale -1..1", "--scale 0..8 --levels 4", "--scale 0..8 --bands 0,3"],
    &["--skip-bad"],
    &["--fill 0", "--missing -5"],
    &["--header yes", "--header no"],
    &["--truth 1 --prediction 2", "--truth 2", "--prediction 3 --truth truth"],
    &["--by-position", "--key 1", "--key 1,2", "--key time", "--key 1=2"],
    &["--group 1", "--group video", "--group file"],
    &["--by 1", "--by video", "--by file"],
    &["--person 1", "--person video"],
    &["--columns time,x", "--columns video,time,truth,pred", "--columns id,_,x --columns x,id"],
    &["--delimiter ;", "--delimiter space", "--quotes no", "--quotes yes"],
    &["--thousands comma", "--thousands point", "--classes a,b", "--classes a=1,b=3"],
    &["--as-is"],
    &["--intervals off", "--intervals groups", "--intervals serial", "--intervals independent"],
    &["--ccc avec", "--ccc muse"],
    &["--report @report.html"],
];

pub fn hostile(draw: &mut Draw, folder: &Folder) {
    let (start, files): (_, &[(&str, &[usize])]) = match draw.below(9) {
        0..=2 => ("score @a", &[("a", &[0, 1])]),
        3..=5 => ("score @a @b", &[("a", &[0]), ("b", &[1])]),
        6 => ("score @a @b", &[("a/x", &[0]), ("a/y", &[0]), ("b/x", &[1]), ("b/y", &[1])]),
        7 => ("score @a @b", &[("a/clip_0", &[0]), ("a/clip_1", &[0]), ("b", &[1])]),
        _ => ("compare @a @b @c", &[("a", &[0]), ("b", &[1]), ("c", &[0, 1])]),
    };
    let mut words = vec![start];
    for _ in 0..draw.below(5) {
        let choices = draw.pick(&OPTIONS);
        if !words.iter().any(|word| choices.contains(word)) {
            words.push(draw.pick(choices));
        }
    }
    if start.starts_with("score") {
        words.push(draw.pick(&["", "", "--all", "--search-lag 2"]));
    }
    let data = Data::new(draw);
    for (name, columns) in files {
        folder.write(name, &dialect::hostile(draw, &data.table(columns)));
    }
    folder.run(&words.join(" ")).ok();
}
