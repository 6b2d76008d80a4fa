use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::{fs, io};

use serde_json::{Value, json};

use super::{HEADER, PATIENCE, Process, Watcher, append, rows, wait_until};
use crate::common::{Folder, assert_measure};

const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../prometheus");
const ODD_NAMES: &str = "\"a\"\"} 1\nb\\\",p\n0.5,0.25\n";

/// The body of a reply.
fn get(address: &str, path: &str) -> io::Result<String> {
    let (mut socket, mut reply) = (TcpStream::connect(address)?, String::new());
    socket.set_read_timeout(Some(PATIENCE))?;
    socket.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes())?;
    socket.read_to_string(&mut reply)?;
    Ok(reply.split_once("\r\n\r\n").map_or("", |(_, body)| body).into())
}

/// A watcher that has read `rows` rows, and its address.
fn listening(folder: &Folder, file: &str, rows: u64) -> (Watcher, String) {
    let watcher = Watcher::start(folder, &format!("{file} --listen 0 --label model=v3"));
    let line = watcher.until(|line| line["event"] == "listening");
    let address = line["url"].as_str().unwrap().split('/').nth(2).unwrap().into();
    watcher.after(rows);
    (watcher, address)
}

#[test]
fn metrics_are_on_loopback_and_names_stay_text() {
    let folder = Folder::with(&[("a.csv", ODD_NAMES)]);
    let (_watcher, address) = listening(&folder, "a.csv --truth 1 --prediction 2", 1);
    assert!(address.starts_with("127.0.0.1:"));
    let text = get(&address, "/metrics").unwrap();
    let labels = r#"model="v3",truth="a\"} 1\nb\\",prediction="p",scale="-1..1""#;
    for expected in [
        format!("ordeval_sum_of_squared_errors{{{labels},scope=\"total\"}} 0.0625"),
        format!("ordeval_mae{{{labels},scope=\"window\"}} 0.25"),
        format!("ordeval_alarm{{{labels},rule=\"ccc<0.1\"}} 0"),
        "ordeval_rows_total{model=\"v3\"} 1".into(),
    ] {
        assert!(text.lines().any(|line| line == expected), "no {expected} in {text}");
    }
    assert_eq!(get(&address, "/other").unwrap(), "See /metrics.\n");
    folder.refuses(&format!("watch a.csv --scale -1..1 --listen {address}"), "cannot listen");
    folder.refuses("watch a.csv --scale -1..1 --listen 0 --label scope=x", "--label takes");
}

#[test]
fn idle_and_unfinished_requests_hold_up_no_scrape() {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}0.5,0.25\n"))]);
    let (_watcher, address) = listening(&folder, "a.csv", 1);
    let connect = |request: &str| {
        let mut socket = TcpStream::connect(&address).unwrap();
        socket.write_all(request.as_bytes()).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket
    };
    let mut idle: Vec<_> = (0..600).map(|_| connect("")).collect();
    let mut unfinished = connect("GET /metrics HTTP/1.1\r\nHost: a");
    let _no_body = connect("POST /metrics HTTP/1.1\r\nHost: a\r\nContent-Length: 9999\r\n\r\n");
    assert!(get(&address, "/metrics").unwrap().contains("ordeval_rows_total{model=\"v3\"} 1\n"));
    // The oldest has made room, and the unfinished one runs out of time.
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0);
    assert_eq!(unfinished.read(&mut [0]).unwrap(), 0);
}

#[test]
fn no_counter_falls_after_a_kill_on_a_pipe() {
    let folder = Folder::with(&[("unused", "")]);
    let counters = |text: &str, rows: u64| {
        let mut watcher = Watcher::start(&folder, "--state s --save-every 1h --listen 0");
        let url = watcher.until(|line| line["event"] == "listening")["url"].take();
        write!(watcher.process.0.stdin.as_mut().unwrap(), "{text}").unwrap();
        watcher.after(rows);
        let text = get(url.as_str().unwrap().split('/').nth(2).unwrap(), "/metrics").unwrap();
        let lines = text.lines().filter(|line| !line.starts_with('#') && line.contains("_total"));
        lines.map(String::from).collect::<Vec<_>>()
    };
    let before = counters(&format!("{HEADER}{}7,0\n,0\n0,x\noops\n", rows(1, 96, 0.0)), 100);
    assert!(before.contains(&"ordeval_rows_total 100".into()), "{before:?}");
    assert_eq!(counters("", 0), before);
}

#[test]
#[ignore = "needs promtool"]
fn promtool_accepts_the_rules_and_the_metrics() {
    let folder = Folder::with(&[("a.csv", ODD_NAMES)]);
    let (_watcher, address) = listening(&folder, "a.csv --truth 1 --prediction 2", 1);
    append(&folder, "metrics", &get(&address, "/metrics").unwrap());
    for arguments in [
        "check rules recording-rules.yml alert-rules.yml",
        "test rules rules-test.yml",
        "check metrics",
    ] {
        let metrics = fs::File::open(folder.path().join("metrics")).unwrap();
        let mut command = Command::new("promtool");
        let output = command.current_dir(RULES).args(arguments.split(' ')).stdin(metrics).output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    }
}

#[test]
#[ignore = "needs prometheus"]
fn prometheus_pools_three_watchers_as_score_does() {
    let folder = Folder::with(&[("all.csv", HEADER)]);
    let watchers = [(300, -0.4), (1500, 0.0), (4000, 0.4)].map(|(count, offset)| {
        let (name, rows) = (format!("{count}.csv"), rows(count, count as usize, offset));
        append(&folder, &name, &format!("{HEADER}{rows}"));
        append(&folder, "all.csv", &rows);
        listening(&folder, &name, count)
    });
    let targets = watchers.each_ref().map(|(_, address)| address);
    // JSON is YAML too.
    let config = json!({
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [format!("{RULES}/recording-rules.yml"), format!("{RULES}/alert-rules.yml")],
        "scrape_configs": [{"job_name": "ordeval", "static_configs": [{"targets": targets}]}],
    });
    append(&folder, "prometheus.yml", &config.to_string());
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let mut command = Command::new("prometheus");
    command.args(["--config.file=prometheus.yml", "--storage.tsdb.path=data"]);
    command.args(["--web.listen-address", &address]).current_dir(folder.path());
    let _server = Process(command.stderr(Stdio::null()).spawn().unwrap());

    let ask = |query: &str| -> Option<f64> {
        let reply = get(&address, &format!("/api/v1/query?query={query}")).ok()?;
        let reply: Value = serde_json::from_str(&reply).ok()?;
        reply["data"]["result"][0]["value"][1].as_str()?.parse().ok()
    };
    let query = |name: &str| ask(&format!("job:ordeval_{name}%7Bscope=%22total%22%7D"));
    // Once a round of the rules has seen all three, the next is wholly over all three.
    let stamp = || ask("timestamp(job:ordeval_ccc:pooled)");
    wait_until(|| query("samples:sum") == Some(5800.0));
    let first = stamp();
    wait_until(|| stamp() != first);
    let scored = folder.result("score all.csv --all");
    for key in ["ccc", "rmse", "mae"] {
        assert_measure(&scored, key, query(&format!("{key}:pooled")).unwrap());
    }
}
