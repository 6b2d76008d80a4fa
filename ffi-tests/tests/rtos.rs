//! The FreeRTOS application on an emulated Cortex-M4F, and the manual's recipe from it.

use std::process::Command;
use std::sync::LazyLock;

use ordeval_ffi_tests::{cmake, read, root, run};

/// When the application's sensors break, in hundredths of a second.
const FAULT_TIME: u32 = 6000;

/// What the device prints before its reboot and after it. Its link has checked flash and RAM.
static BOOTS: LazyLock<[String; 2]> = LazyLock::new(|| {
    let directory = cmake::build("examples/rtos", "rtos", &[]);
    let log = cmake::run_target(&directory);
    println!("{}{log}", run(Command::new("arm-none-eabi-size").arg(directory.join("rtos"))));
    let boots: Vec<_> = log.split("boot\n").skip(1).map(String::from).collect();
    boots.try_into().expect("it boots twice")
});

/// The rest of each line that starts with `start`.
fn lines<'a>(log: &'a str, start: &str) -> Vec<&'a str> {
    log.lines().filter_map(|line| line.strip_prefix(start)).collect()
}

/// The output and rule, and the time, of each alarm that was `raised`, `cleared` or `kept`.
fn alarms<'a>(log: &'a str, change: &str) -> Vec<(&'a str, u32)> {
    let parts = |line: &'a str| line.split_once(", at ").unwrap();
    let all = lines(log, &format!("alarm {change}: ")).into_iter().map(parts);
    let mut all: Vec<_> = all.map(|(name, time)| (name, time.parse().unwrap())).collect();
    all.sort();
    all
}

fn number(log: &str, name: &str) -> u32 {
    lines(log, &format!("{name}: "))[0].split(' ').next().unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs CMake, Arm GCC, QEMU, two crates and examples/model/requirements.txt"]
fn the_device_s_scores_are_the_host_s_bit_for_bit() {
    let directory = cmake::build("examples/rtos", "rtos-host", &["ON_HOST=ON"]);
    let (host, device) = (run(&mut Command::new(directory.join("rtos"))), BOOTS.concat());
    let scores = lines(&device, "scored ");
    assert_eq!(scores, lines(&host, "scored "));
    assert_eq!(scores.len(), 30);

    // The int8 model is about as good as the one that the trainer scored with numpy.
    for (line, trained) in scores.iter().zip(read(&directory.join("model/rmse.txt")).lines()) {
        let rmse: f64 = line.split_whitespace().nth(3).unwrap().parse().unwrap();
        assert!((rmse - trained.parse::<f64>().unwrap()).abs() < 0.01, "{line}");
    }
}

#[test]
#[ignore = "needs CMake, Arm GCC, QEMU, two crates and examples/model/requirements.txt"]
fn only_the_fault_raises_alarms_and_the_reboot_keeps_them() {
    let [before, after] = &*BOOTS;
    let (raised, kept) = (alarms(before, "raised"), alarms(after, "kept"));
    assert!(raised.iter().all(|(name, time)| name.starts_with("arousal ") && *time > FAULT_TIME));
    assert!(raised.iter().any(|&(_, time)| time < FAULT_TIME + 400), "{raised:?}");
    assert!(raised.iter().any(|&(name, _)| name == "arousal ccc<0.1"), "{raised:?}");
    assert!(raised.iter().map(|alarm| alarm.0).eq(kept.iter().map(|alarm| alarm.0)), "{kept:?}");
    assert_eq!(alarms(&BOOTS.concat(), "cleared"), []);
}

#[test]
#[ignore = "needs CMake, Arm GCC, QEMU, two crates and examples/model/requirements.txt"]
fn frames_are_lost_only_in_the_stall_and_raise_an_alarm() {
    let [before, after] = &*BOOTS;
    assert_eq!(number(before, "frames lost"), 0);
    // A second has 100 frames, and the inbox holds 64.
    assert!(number(after, "frames lost") >= 36);
    let stalled = alarms(after.split_once("stalling").unwrap().1, "raised");
    assert!(stalled.iter().map(|alarm| alarm.0).eq(["arousal lost>0", "valence lost>0"]));
}

#[test]
#[ignore = "needs CMake, Arm GCC, QEMU, two crates and examples/model/requirements.txt"]
fn the_interrupt_is_short_and_the_task_has_stack_to_spare() {
    for boot in &*BOOTS {
        // The emulator's time is a count of instructions, at 32 ns each.
        let instructions = number(boot, "longest interrupt") * 1000 / 32;
        assert!((100..5000).contains(&instructions), "{instructions}");
        assert!(number(boot, "spare stack") >= 1024, "{boot}");
    }
}

#[test]
fn the_manual_s_recipe_is_the_application_s_code() {
    let page = read(&root().join("docs/firmware.md"));
    let section = page.split_once("\n## Under an RTOS").unwrap().1;
    let recipe = section.split_once("```c\n").unwrap().1.split_once("```").unwrap().0;
    let source = read(&root().join("examples/rtos/main.c"));
    for paragraph in recipe.split("\n\n") {
        assert!(source.contains(paragraph), "main.c lacks:\n{paragraph}");
    }
}
