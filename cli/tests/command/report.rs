//! `--report`.

use std::fs::{self, File};
use std::process::Command;

use crate::common::{Folder, columns, noise};
use crate::compare::{study, three_systems};

const MARKUP: &str = "<script>x</script><b>&amp;";

fn page(folder: &Folder, arguments: &str) -> String {
    folder.text(&format!("{arguments} --report out.html"));
    let page = fs::read_to_string(folder.path().join("out.html")).unwrap();
    for unwanted in ["<script", "<b>", "src=", "href=", "url(", "@import", "NaN", "inf"] {
        assert!(!page.contains(unwanted), "the page holds {unwanted}");
    }
    page
}

fn titles(page: &str) -> Vec<&str> {
    page.split("<h3>").skip(1).map(|rest| rest.split_once("</h3>").unwrap().0).collect()
}

/// Windows allows no angle brackets in a file's name.
const MARKED_FILE: &str = if cfg!(windows) { "&amp;.csv" } else { "<b>.csv" };

/// Two systems, with markup in the names of the column, a group and a file.
fn marked_up() -> Folder {
    let folder = three_systems();
    for (from, to) in [("truth.csv", "t.csv"), ("good.csv", MARKED_FILE), ("noisy.csv", "n.csv")] {
        let text = fs::read_to_string(folder.path().join(from)).unwrap();
        fs::write(folder.path().join(to), text.replace("arousal", MARKUP).replace("r1,", "<b>,"))
            .unwrap();
    }
    folder
}

#[test]
fn score_draws_every_plot_and_prints_what_it_would_anyway() {
    let (folder, arguments) = (three_systems(), "score truth.csv good.csv");
    let page = page(&folder, arguments);
    let expected = [
        "Traces",
        "CCC of each group",
        "Truth against prediction",
        "Confusion",
        "Rolling CCC",
        "Rolling RMSE",
    ];
    assert_eq!(titles(&page), expected);
    let ccc = folder.result(arguments)["measures"]["ccc"]["value"].as_f64().unwrap();
    assert!(page.contains(&format!("CCC</th><td>{ccc:.3}</td>")));
    assert_eq!(folder.text(&format!("{arguments} --report out.html")), folder.text(arguments));
}

#[test]
fn compare_plots_rmse_against_rank_and_joins_reversed_pairs() {
    let page = page(&three_systems(), "compare truth.csv noisy.csv good.csv shifted.csv");
    assert!(
        titles(&page).contains(&"RMSE against rank") && titles(&page).contains(&"Confusion: good")
    );
    assert!(page.contains("class=\"guide reversal\""));
}

#[test]
fn a_comparison_opens_with_every_system_and_puts_many_pairs_last() {
    let names: Vec<_> = (0..10).map(|seed| format!("dev_2019_lstm{seed}_best.csv")).collect();
    let systems = names.iter().map(|name| (name.as_str(), (|truth, noise| truth + noise) as _));
    let folder = study(4, 20, &Vec::from_iter(systems));
    let page = page(&folder, &format!("compare truth.csv {}", names.join(" ")));
    let (opening, rest) = page.split_once("<table>").unwrap();
    assert_eq!(titles(opening), ["CCC of each system"]);
    assert!((0..10).all(|seed| opening.contains(&format!(">lstm{seed}</text>"))));
    assert_eq!(opening.matches("class=\"bar ").count(), 10);
    assert!(opening.contains("starts with “dev_2019_”"));
    assert!(rest.rfind("<svg").unwrap() < rest.find("Holm p</th>").unwrap());
}

#[test]
fn the_confusion_matrix_counts_bands_with_truth_up_the_side() {
    let folder = columns(&[2.0, 3.0, 3.0, 12.0], &[1.0, 6.0, 7.0, 11.0]);
    let page = page(&folder, "score a.csv --scale phq8");
    let counts = page
        .lines()
        .filter(|line| line.contains("\"middle dark\"") || line.contains("\"middle light\""));
    let counts: Vec<_> = counts.map(|line| line.split_once("translate").unwrap().1).collect();
    assert_eq!(counts, ["(85 267)\">1</text>", "(143 267)\">2</text>", "(201 158)\">1</text>"]);
}

#[test]
fn the_page_stays_small_with_many_rows_or_groups() {
    for (groups, rows) in [(1, 100_000), (10_000, 3)] {
        let folder = study(groups, rows, &[("a.csv", |truth, noise| truth + noise)]);
        let size = page(&folder, "score truth.csv a.csv --intervals off").len();
        assert!(size < 200_000, "{size} bytes");
    }
}

#[test]
fn odd_values_still_give_a_page() {
    let mut draw = noise(2);
    let some: Vec<_> = (0..50).map(|_| draw()).collect();
    let moved = |times: f64, plus: f64| some.iter().map(|x| x * times + plus).collect::<Vec<_>>();
    let all =
        [moved(0.0, 0.0), moved(0.0, 0.1), moved(1e-9, 0.0), moved(1e30, 0.0), moved(1.0, 1e9)];
    for (truth, prediction) in all.iter().flat_map(|odd| [(odd, odd), (odd, &some), (&some, odd)]) {
        assert!(titles(&page(&columns(truth, prediction), "score a.csv")).contains(&"Traces"));
    }
    assert!(titles(&page(&columns(&[1.0], &[2.0]), "score a.csv")).contains(&"Traces"));
}

#[test]
fn names_stay_text() {
    let page = page(&marked_up(), &format!("compare t.csv {MARKED_FILE} n.csv"));
    assert!(page.contains("<h2>&#60;script&#62;x&#60;/script&#62;&#60;b&#62;&#38;amp;: 300 rows"));
}

#[test]
fn no_input_is_overwritten() {
    let rows = "truth,prediction\n1,2\n2,3\n3,3\n";
    let folder = Folder::with(&[("a.html", rows), ("b.csv", rows), ("in/c.csv", rows)]);
    let path = |name: &str| folder.path().join(name);
    fs::hard_link(path("in/c.csv"), path("link.html")).unwrap();
    for arguments in [
        "score a.html --report in/../a.html",
        "compare b.csv b.csv a.html --report a.html",
        "score in/c.csv --report link.html",
        "score in --report link.html",
    ] {
        folder.refuses(arguments, "would overwrite an input");
    }
    folder.refuses("score in --report in/new.html", "would become an input");
    folder.refuses("score b.csv --report absent/new.html", "there is no folder absent");
    let mut piped = folder.command("score - --report a.html");
    assert_eq!(
        piped.stdin(File::open(path("a.html")).unwrap()).output().unwrap().status.code(),
        Some(1)
    );
    assert_eq!(folder.run("score --report b.csv a.html").status.code(), Some(2));
    for name in ["a.html", "b.csv", "in/c.csv"] {
        assert_eq!(fs::read_to_string(path(name)).unwrap(), rows);
    }
}

/// Measures the page as the browser laid it out, in a frame, since it may run no script itself.
const INSPECTOR: &str = r#"<iframe src="out.html" width="1240" height="900" onload="
  const page = this.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const box = element => element.getBoundingClientRect();
  const isCut = text => {
    const own = box(text), plot = box(text.closest('svg'));
    return own.left < plot.left - 1 || own.right > plot.right + 1 || own.bottom > plot.bottom + 1;
  };
  document.body.textContent = JSON.stringify({
    plots: all('svg').filter(plot => box(plot).width > 250 && box(plot).height > 100).length,
    emptyPaths: all('path').filter(path => !box(path).left).length,
    cutLabels: all('text').filter(text => text.textContent && isCut(text)).length,
    overlaps: all('svg').flatMap(plot => [...plot.querySelectorAll('text')].map(box).flatMap(
      (a, at, boxes) => boxes.slice(0, at).filter(b => a.width && b.width &&
        a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2))).length,
    injected: all('script, b').length,
    scrollsSideways: page.documentElement.scrollWidth > 1240,
    colour: getComputedStyle(all('path.line.c0')[0]).stroke,
    title: all('h2')[0].textContent,
  })"></iframe>"#;

#[test]
#[ignore = "needs chromium"]
fn chromium_lays_the_page_out() {
    let folder = marked_up();
    page(&folder, &format!("compare t.csv {MARKED_FILE} n.csv"));
    fs::write(folder.path().join("inspector.html"), INSPECTOR).unwrap();
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update --user-data-dir=profile \
        --allow-file-access-from-files --dump-dom inspector.html";
    let output = Command::new("chromium")
        .args(is_root.then_some("--no-sandbox"))
        .args(flags.split_whitespace())
        .current_dir(folder.path())
        .output()
        .expect("chromium is on the PATH");
    let dom = String::from_utf8(output.stdout).unwrap();
    let body = dom.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>"));
    let (body, _) = body.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let expected = serde_json::json!({
        "plots": 10,
        "emptyPaths": 0,
        "cutLabels": 0,
        "overlaps": 0,
        "injected": 0,
        "scrollsSideways": false,
        "colour": "rgb(0, 114, 178)",
        "title": format!("{MARKUP}: 300 rows in 6 groups, 2 systems"),
    });
    let body = body.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&body).expect(&body), expected);
}
