//! Embedding tracks the files it found, so only this notices one that was added to a pack.

fn main() {
    println!("cargo::rerun-if-changed=../../sites/packs");
}
