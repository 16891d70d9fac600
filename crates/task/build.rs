//! Embedding tracks the files it found, so only this notices a template that was added.

fn main() {
    println!("cargo::rerun-if-changed=../../tasks");
}
