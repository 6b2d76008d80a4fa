//! The command's readers, run in this process on files in a temporary folder.
//!
//! The fuzzer chooses files' content, and options from fixed lists; never a path or an address.

#![cfg_attr(fuzzing, no_main)]

mod command;
mod dialect;
mod questionnaire;
mod score;
mod uploads;
mod watch;

use command::Folder;
use ordeval_fuzz::draw::Draw;

ordeval_fuzz::target!(check);

fn check(input: &[u8]) {
    let (draw, folder) = (&mut Draw::new(input), &Folder::new());
    match draw.below(10) {
        0..=2 => score::clean(draw, folder),
        3..=5 => score::hostile(draw, folder),
        6 => questionnaire::check(draw, folder),
        7 => watch::clean(draw, folder),
        8 => watch::hostile(draw, folder),
        _ => uploads::check(draw, folder),
    }
}
