//! Runs the two-slot flash example, which fails unless every power cut leaves a whole state.

use std::process::Command;

use ordeval_ffi_tests::{Library, compiler, root, run, scratch};

#[test]
fn every_power_cut_leaves_the_old_state_or_the_new() {
    let (sources, program) = (root().join("examples/c"), scratch("two-slot").join("program"));
    run(compiler(&sources.join("two_slot_power_cut.c"))
        .arg(sources.join("two_slot.c"))
        .arg(Library::host().archive())
        .arg("-o")
        .arg(&program));

    let output = run(&mut Command::new(program));
    let numbers: Vec<u32> = output.split(' ').filter_map(|word| word.parse().ok()).collect();
    let [cuts, old, new] = numbers[..] else { panic!("{output}") };
    // Four saves each erase 2,048 bytes, and write more than the 180 that every snapshot has.
    assert!(old > 4 * (2048 + 180) && new > 0 && cuts == old + new, "{output}");
}
