//! Keeps this machine's paths out of a bundle.

use std::path::Path;

/// With each local path cut to its last part. A path is local if its first folder is here, which
/// leaves most paths on sites alone.
pub(super) fn hide_local_paths(text: &mut String) {
    let ends_path = |c: char| c.is_whitespace() || "\"'`()[]<>,;=".contains(c);
    if text.contains('/') {
        *text = text.split_inclusive(ends_path).map(hidden).collect();
    }
}

fn hidden(word: &str) -> String {
    let path = word.strip_prefix("file://").unwrap_or(word);
    let parts = path.strip_prefix('/').and_then(|rest| rest.split_once('/'));
    match parts {
        Some((top, rest)) if !top.is_empty() && Path::new("/").join(top).is_dir() => {
            // In `/home/ada` the last part is the very name to hide.
            format!("…/{}", rest.rsplit_once('/').map_or("", |(_, last)| last))
        }
        _ => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn local_paths_go_and_addresses_stay() {
        for (text, hidden) in [
            (r#"upload_file("7", ["/tmp/ada/cv.pdf"])"#, r#"upload_file("7", ["…/cv.pdf"])"#),
            ("no such file: `/tmp/ada/x`; see file:///tmp/a/b", "no such file: `…/x`; see …/b"),
            (
                "http://shop.test/tmp/a and /account/orders",
                "http://shop.test/tmp/a and /account/orders",
            ),
        ] {
            let mut text = text.to_owned();
            super::hide_local_paths(&mut text);
            assert_eq!(text, hidden);
        }
    }
}
