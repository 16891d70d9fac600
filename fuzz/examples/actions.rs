//! An action that parses prints as text that parses to the same action.

#![no_main]

use tiltyard_browser::Action;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(action) = Action::parse(text) {
        assert_eq!(Action::parse(&action.to_string()), Ok(action));
    }
});
