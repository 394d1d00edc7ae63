//! Tunes the link so that little of the program is resident, as `judge boj-2096` has 4 MB in all.
//!
//! This is done here because `cargo install --git` ignores `.cargo/config.toml`.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// The loader reads every relocation at start-up; packed, they take a few percent of the space.
const PACK_RELOCATIONS: &str = "-Wl,-z,pack-relative-relocs";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    let is_native = env::var("HOST").is_ok_and(|host| host == target);
    if is_native && target.contains("linux-gnu") && works(PACK_RELOCATIONS) == Some(true) {
        println!("cargo::rustc-link-arg-bins={PACK_RELOCATIONS}");
    }
}

/// Whether a program links with `flag` and then runs: both the linker and the C library must know it.
fn works(flag: &str) -> Option<bool> {
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, r#"fn main() { println!("{:?}", ["linked"]) }"#).ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.arg(&source).arg("-o").arg(&program).arg(format!("-Clink-arg={flag}"));
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    rustc.args(flags.split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    let is_linked = rustc.output().ok()?.status.success();
    Some(is_linked && Command::new(program).output().ok()?.stdout.starts_with(b"[\"linked\"]"))
}
