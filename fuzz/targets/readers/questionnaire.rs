//! `questionnaire`: sheets of answers, with subjects and items in any order.

use ordeval_fuzz::draw::Draw;

use crate::command::Folder;
use crate::dialect::{self, Dialect, Header, Table};

pub fn check(draw: &mut Draw, folder: &Folder) {
    let (form, items) = draw.pick(&[("phq8", 8), ("phq9", 9), ("bdi", 21), ("bdi2", 21)]);
    let (subjects, is_hostile, mut random) = (1 + draw.below(5), draw.one_in(2), draw.endless());
    // The BDI's items 16 and 18 take letters with any answer but 0.
    let mut answer = |item| if matches!(item, 15 | 17) { 0 } else { random.below(4) };
    let sheets = [(); 2].map(|()| {
        (0..subjects).map(|_| (0..items).map(&mut answer).collect()).collect::<Vec<Vec<_>>>()
    });
    let mut is_unmistakable = true;
    for (name, sheet) in ["truth", "answers"].into_iter().zip(&sheets) {
        let (dialect, mut order) = (Dialect::new(draw), Vec::from_iter(0..items));
        if dialect.header != Header::Absent && draw.one_in(2) {
            draw.endless().shuffle(&mut order);
        }
        let line = |first: String, field: &dyn Fn(usize) -> String| {
            [first].into_iter().chain(order.iter().map(|&item| field(item))).collect()
        };
        let row = |at: usize| line(format!("subject{at}"), &|item| sheet[at][item].to_string());
        let header = line("subject".into(), &|item| format!("q{}", item + 1));
        let mut table = Table { header, rows: (0..subjects).map(row).collect() };
        draw.shuffle(&mut table.rows);
        is_unmistakable &= dialect.is_unmistakable(&table);
        let bytes = if is_hostile { dialect::hostile(draw, &table) } else { dialect.write(&table) };
        folder.write(name, &bytes);
    }
    let start = format!("questionnaire @truth @answers --form {form}");
    if is_hostile {
        let options = draw.pick(&["", "--json", "--skip-bad", "--skip-bad --csv"]);
        return drop(folder.run(&format!("{start} {options}")));
    }
    match folder.run(&format!("{start} --json")) {
        Ok(output) => {
            let [truth, answers] = sheets.map(|sheet| sheet.concat());
            let hits = truth.iter().zip(&answers).filter(|(truth, answer)| truth == answer).count();
            let result = &output[0]["results"][0];
            let found = result["measures"]["ahr"]["value"].as_f64().unwrap();
            assert_eq!(result["n"], subjects);
            assert!((found - hits as f64 / truth.len() as f64).abs() < 1e-12, "{result}");
        }
        Err(error) => assert!(!is_unmistakable, "{error}"),
    }
}
