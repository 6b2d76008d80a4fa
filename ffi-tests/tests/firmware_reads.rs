//! The formulas that reading a measure links on a Cortex-M4F.

use std::collections::BTreeSet;

use ordeval_ffi_tests::{CORTEX_M4F, Target, run, scratch, symbols};

/// Each C function, and the function of the core that holds its formula.
const FORMULAS: [(&str, &str); 15] = [
    ("macro_mae", "macro_mae"),
    ("macro_rmse", "macro_rmse"),
    ("kendall_tau_c", "tau_c"),
    ("gamma", "gamma"),
    ("spearman", "spearman"),
    ("precision_at_k", "table::cut"),
    ("accuracy", "accuracy"),
    ("accuracy_within_one", "accuracy_within_one"),
    ("macro_accuracy", "macro_accuracy"),
    ("awa", "awa"),
    ("uar", "uar"),
    ("kappa", "kappa"),
    ("kappa_linear", "kappa_linear"),
    ("sensitivity", "share_at_cutoff"),
    ("auc", "auc"),
];

/// A symbol's path, without a function's type arguments.
fn plain_path(symbol: &str) -> String {
    let path = format!("{:#}", rustc_demangle::demangle(symbol));
    path.split("::<").next().unwrap().to_owned()
}

#[test]
#[ignore = "needs Rust's thumbv7em-none-eabihf target and arm-none-eabi-gcc"]
fn a_program_links_only_the_formulas_that_it_reads() {
    let target = Target::find(CORTEX_M4F).unwrap();
    let archive = target.library().archive();
    let program = scratch("firmware-formulas").join("program.elf");
    let formulas_of = |function: &str| -> BTreeSet<&str> {
        let entry = format!("-Wl,--require-defined=ordeval_{function},-e,ordeval_{function}");
        run(target
            .compiler()
            .args(["-nostartfiles", &entry])
            .arg(&archive)
            .arg("-o")
            .arg(&program));
        let names = symbols::list(&program, &["--defined-only"]);
        let paths: Vec<_> = names.iter().map(|name| plain_path(name)).collect();
        let is_linked =
            |formula: &&str| paths.iter().any(|at| at.ends_with(&format!("::{formula}")));
        FORMULAS.map(|(_, formula)| formula).into_iter().filter(is_linked).collect()
    };
    assert_eq!(formulas_of("get_measure").len(), FORMULAS.len());
    for (function, formula) in FORMULAS {
        assert_eq!(formulas_of(function), [formula].into(), "{function}");
    }
    assert_eq!(formulas_of("band_uar"), ["uar"].into());
    for function in ["init", "push", "rmse", "nrmse", "ccc", "kendall_tau_b", "kappa_quadratic"] {
        assert_eq!(formulas_of(function), [].into(), "{function}");
    }
}
