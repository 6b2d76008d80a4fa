//! What a built library defines and needs, read with binutils.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
use std::process::Command;

use regex_lite::Regex;

use crate::run;

/// All that the library may need from outside: routines that neither fail nor allocate. The panic
/// handler calls `abort`, so leaving that out proves that no path reaches it. libm is left out
/// too, so that users need no `-lm`: on a Cortex-M, `f64::min` and `f64::max` would call it.
const HARMLESS: &str = r"(?x)^(
    mem(cpy|move|set|cmp) | bcmp | _GLOBAL_OFFSET_TABLE_
    # Windows touches each page of a large frame. Arm Linux names a reader for its unwinding tables.
    | ___chkstk_ms | __aeabi_unwind_cpp_pr[01]
    # The Arm run-time ABI: memory, floating point, conversions and integers.
    | __aeabi_( mem(cpy|move|set|clr)[48]? | [df](add|r?sub|mul|div|neg|cmp(eq|lt|le|ge|gt|un))
              | (d|f|u?i|u?l)2(d|f|u?[il]z) | u?idiv(mod)? | u?ldivmod | lmul | lls[lr] | lasr )
    # libgcc's own names for the same, and for counting bits.
    | __( (add|sub|mul|div)[sd]f3 | (neg|eq|ne|lt|le|gt|ge|unord)[sd]f2 | extendsfdf2 | truncdfsf2
        | float(un)?[sd]i[sd]f | fix(uns)?[sd]f[sd]i | (u?(div|mod)|mul|ashl|ashr|lshr)[sd]i3
        | (clz|ctz|popcount)[sd]i2 )
    # libgcc's 128-bit helpers, which only 64-bit targets have.
    | __(u?(div|mod)ti3 | multi3 | float(un)?ti[sd]f | fix(uns)?[sd]fti)
)$";

/// The names that `nm` lists with these options.
pub fn list(file: &Path, options: &[&str]) -> BTreeSet<String> {
    run(Command::new("nm").arg("--portability").args(options).arg(file))
        .lines()
        .filter(|line| !line.ends_with(':'))
        .filter_map(|line| line.split(' ').next().map(String::from))
        .collect()
}

/// The global symbols that an archive defines.
pub fn exported(archive: &Path) -> BTreeSet<String> {
    list(archive, &["--extern-only", "--defined-only"])
}

/// Each way in which an exported function reaches a symbol that could panic or allocate, as a
/// chain of calls. It is empty only if the archive needs no such symbol.
pub fn hazards(archive: &Path) -> Vec<String> {
    let harmless = Regex::new(HARMLESS).expect("the pattern is valid");
    let mut needed = list(archive, &["--undefined-only"]);
    needed.retain(|symbol| !harmless.is_match(symbol));
    if needed.is_empty() {
        return Vec::new();
    }

    let users = users(archive);
    let mut hazards: Vec<_> = needed.iter().map(|symbol| format!("needs {symbol}")).collect();
    let mut queue: VecDeque<_> = needed.iter().map(|symbol| (symbol, symbol.clone())).collect();
    let mut seen = BTreeSet::new();
    while let Some((symbol, chain)) = queue.pop_front() {
        for user in users.get(symbol).into_iter().flatten().filter(|user| seen.insert(*user)) {
            let chain = format!("{:#} -> {chain}", rustc_demangle::demangle(user));
            if user.starts_with("ordeval_") {
                hazards.push(chain.clone());
            }
            queue.push_back((user, chain));
        }
    }
    hazards
}

/// For each symbol, the functions and tables that refer to it. Each has a section of its own,
/// named after it, so the relocations give the call graph.
fn users(archive: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let prefix = Regex::new(r"^(\.rela?)?\.(text(\.unlikely)?|rodata|data\.rel\.ro)\.")
        .expect("the pattern is valid");
    let mut users = BTreeMap::<_, BTreeSet<_>>::new();
    let mut user = String::new();
    for line in run(Command::new("readelf").args(["--relocs", "--wide"]).arg(archive)).lines() {
        if let Some(rest) = line.strip_prefix("Relocation section '") {
            user = prefix.replace(rest.split('\'').next().unwrap_or(rest), "").into_owned();
        } else if let Some(symbol) = line.split_whitespace().nth(4) {
            users.entry(prefix.replace(symbol, "").into_owned()).or_default().insert(user.clone());
        }
    }
    users
}
