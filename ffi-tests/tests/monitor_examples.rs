//! The monitor's examples on the host and on a Cortex-M4F, and what a monitor costs there.

use std::process::{Command, Stdio};

use ordeval_ffi_tests::{
    CORTEX_M4F, Features, Library, STRICT, build_program, compiler, read, root, run, scratch,
};

const SOURCES: [&str; 2] = ["examples/c/wearable.c", "examples/c/two_slot.c"];

fn on_the_host(name: &str) -> String {
    let ([main, store], program) =
        (SOURCES.map(|path| root().join(path)), scratch(name).join("host"));
    run(compiler(&main).arg(store).arg(Library::host().archive()).arg("-o").arg(&program));
    run(&mut Command::new(program))
}

fn on_a_cortex_m4f(name: &str, ram: &str, sources: &[&str]) -> String {
    let program = scratch(name).join("program.elf");
    run(Command::new("arm-none-eabi-gcc")
        .current_dir(root())
        .args(["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16", "-O2"])
        .args(["--specs=nano.specs", "--specs=rdimon.specs", "-u_printf_float", "-nostartfiles"])
        .args(["-Wl,--gc-sections,-z,noexecstack", "-Iinclude", "-Iffi-tests"])
        .arg(format!("-Wl,--defsym=ram_size={ram}"))
        .args(["-Texamples/firmware/cortex-m.ld", "examples/firmware/startup.c"])
        .args(STRICT)
        .args(sources)
        .arg(Library::build(Some(CORTEX_M4F), Features::All).archive())
        .arg("-o")
        .arg(&program));
    run(Command::new("qemu-system-arm")
        .args(["-machine", "mps2-an386", "-nographic", "-semihosting", "-icount", "shift=10"])
        .arg("-kernel")
        .arg(&program)
        .stdin(Stdio::null()))
}

#[test]
fn the_manual_prints_what_its_first_program_does() {
    let (page, source) =
        (read(&root().join("docs/monitoring.md")), scratch("manual").join("main.c"));
    std::fs::write(&source, page.split("```").nth(1).unwrap().trim_start_matches('c')).unwrap();
    let output = run(&mut Command::new(build_program(source, "manual")));
    assert!(page.contains(&format!("It prints `{}`.", output.trim_end())), "{output}");
}

#[test]
fn each_fault_is_raised_in_its_minutes_and_scores_survive_the_reboot() {
    let output = on_the_host("wearable");
    let (before, after) = output.rsplit_once("boot: ").unwrap();
    let raised = |life: &str| -> Vec<(u32, String)> {
        let alarm = |line: &str| {
            let (time, rest) = line.split_once(" raised  ")?;
            Some((time[..2].trim().parse().unwrap(), rest.split(" (").next()?.to_owned()))
        };
        assert_eq!(life.matches("raised").count(), life.matches("cleared").count(), "{output}");
        life.lines().filter_map(alarm).collect()
    };
    let (before_alarms, after_alarms) = (raised(before), raised(after));
    assert!(before_alarms.contains(&(10, "stuck".into())), "{output}");
    assert_eq!(
        after_alarms[..2],
        [(4, "refused".into()), (4, "labels_overdue".into())],
        "{output}"
    );
    assert!(after_alarms.contains(&(10, "ccc".into())), "{output}");
    let mut others = before_alarms.iter().chain(&after_alarms[2..]);
    // The faults of minutes 10 and 11 are still within the horizon in minute 12.
    assert!(others.all(|(minute, _)| matches!(minute, 10..=12)), "{output}");
    // The last save came after 30,000 samples: 50 still waited, and 299 labels had been lost.
    assert!(after.starts_with("n 29651 "), "{output}");
}

#[test]
#[ignore = "needs Rust's thumbv7em-none-eabihf target, arm-none-eabi-gcc and QEMU"]
fn a_cortex_m4f_decides_as_the_host_does() {
    assert_eq!(on_a_cortex_m4f("wearable-m4f", "16K", &SOURCES), on_the_host("wearable-m4f"));
}

/// With `--nocapture`, this prints what each kind of monitor costs.
#[test]
#[ignore = "needs Rust's thumbv7em-none-eabihf target, arm-none-eabi-gcc and QEMU"]
fn a_monitor_keeps_to_the_limit_on_stack() {
    let table = on_a_cortex_m4f("monitor-cost", "32K", &["ffi-tests/footprint/monitor.c"]);
    println!("{table}");
    let stack = |row: &str| row.rsplit('|').nth(1).unwrap().trim().parse::<u32>().unwrap();
    // Pushes that move bins miss the goal of 1,280 bytes. docs/footprint.md says so.
    assert!(table.lines().map(stack).max().unwrap() <= 1600);
}
