//! Names the properties of a target that the code branches on.

use std::env;

fn main() {
    let variable = |name| env::var(name).unwrap_or_default();
    let features = variable("CARGO_CFG_TARGET_FEATURE");
    let has = |feature| features.split(',').any(|enabled| enabled == feature);
    let arch = variable("CARGO_CFG_TARGET_ARCH");

    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(simd, soft_float, narrow_multiply)");
    // Keep in step with the `fearless_simd` dependency in Cargo.toml.
    if (arch == "x86_64" && has("sse2")) || (arch == "aarch64" && has("neon")) {
        println!("cargo::rustc-cfg=simd");
    } else if variable("CARGO_CFG_TARGET_ABI") != "eabihf" {
        println!("cargo::rustc-cfg=soft_float");
    }
    // These multiply to 32 bits only.
    if ["thumbv6m", "thumbv8m.base"].iter().any(|name| variable("TARGET").starts_with(name)) {
        println!("cargo::rustc-cfg=narrow_multiply");
    }
}
