//! Embedding tracks the files it found, so only this notices a prompt that was added.

fn main() {
    println!("cargo::rerun-if-changed=prompts");
}
