//! Compiles the model in native/, and links it in.

use std::process::Command;

fn main() {
    let object = format!("{}/civ.o", std::env::var("OUT_DIR").unwrap());
    let flags = ["-O3", "-fPIC", "-fno-semantic-interposition", "-c", "native/civ.c", "-o", &object];
    let compiled = Command::new("cc").args(flags).status().expect("cc, a C compiler, is missing");
    assert!(compiled.success());
    println!("cargo:rustc-link-arg={object}");
    println!("cargo:rerun-if-changed=native");
}
