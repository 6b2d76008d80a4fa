//! Names the properties of a target that the code branches on. `src/arch/mod.rs` describes them.

use std::env;

/// Set it to `firmware` to give any target the code of the smallest one, so that a host can test it.
const VARIANT: &str = "ORDEVAL_VARIANT";

fn main() {
    let variable = |name| env::var(name).unwrap_or_default();
    let features = variable("CARGO_CFG_TARGET_FEATURE");
    let has = |feature| features.split(',').any(|enabled| enabled == feature);
    let (arch, target) = (variable("CARGO_CFG_TARGET_ARCH"), variable("TARGET"));
    let as_firmware = match variable(VARIANT).as_str() {
        "" => false,
        "firmware" => true,
        other => return println!("cargo::error={VARIANT} is `{other}`; set `firmware` or nothing"),
    };
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={VARIANT}");

    // Keep in step with the `fearless_simd` dependency in Cargo.toml.
    let is_host = (arch == "x86_64" && has("sse2")) || (arch == "aarch64" && has("neon"));
    let is_host = is_host && !as_firmware;
    let is_baseline_arm = target.starts_with("thumbv6m") || target.starts_with("thumbv8m.base");
    let processor = target.split('-').next().unwrap_or_default();
    let has_fpu = variable("CARGO_CFG_TARGET_ABI") == "eabihf"
        || (arch.starts_with("riscv") && processor.contains(['f', 'g']));
    for (name, holds) in [
        ("vectors", is_host),
        ("large_stack", is_host),
        ("free_inlining", is_host),
        ("soft_float", !is_host && (as_firmware || !has_fpu)),
        ("narrow_multiply", as_firmware || is_baseline_arm),
    ] {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if holds {
            println!("cargo::rustc-cfg={name}");
        }
    }
}
