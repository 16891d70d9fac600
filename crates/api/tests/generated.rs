use std::{env, fs, path::Path};

#[test]
fn the_pages_types_match_the_rust_types() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ui/generated/api.d.ts");
    let wanted = tiltyard_api::typescript();
    if env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&path, &wanted).unwrap();
    }
    let saved = fs::read_to_string(&path).unwrap();
    assert!(saved == wanted, "api.d.ts is stale; run `UPDATE_GENERATED=1 scripts/test`");
}
