fn main() {
    // The embedding macro notices edits, but not files that are added.
    println!("cargo::rerun-if-changed=../../ui");
}
