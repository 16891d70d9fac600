fn main() {
    #[cfg(feature = "desktop")]
    {
        let commands = &["place_site", "focus_ui", "focus_site"];
        let manifest = tauri_build::AppManifest::new().commands(commands);
        tauri_build::try_build(tauri_build::Attributes::new().app_manifest(manifest))
            .expect("tauri.conf.json and capabilities/ should be valid");
    }
}
