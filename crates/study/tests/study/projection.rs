use crate::{design, draw, suite};

#[test]
fn hours_count_the_welcome_the_practice_and_the_gaps() {
    let mut design = design(20, 2);
    design.practice = vec!["t0.0".into()];
    let projection = draw(&design, &suite(&[1; 51])).unwrap().projection();
    assert_eq!((projection.attempts, projection.tasks_each), (100, [5, 5]));
    // 5 minutes, and 6 tasks of 120 or 600 seconds with 15 after each.
    assert_eq!(projection.session_minutes, 18.5);
    assert!((projection.participant_hours - 20.0 * 18.5 / 60.0).abs() < 1e-9);
    assert!((projection.most_participant_hours - 20.0 * 66.5 / 60.0).abs() < 1e-9);
    assert_eq!(projection.warnings, [""; 0]);
}

#[test]
fn more_templates_narrow_the_interval_more_than_more_attempts_do() {
    let width = |templates: usize, attempts| {
        let protocol = draw(&design(20, attempts), &suite(&vec![1; templates])).unwrap();
        let [low, high] = protocol.projection().interval;
        assert!(low < 0.78 && 0.78 < high);
        high - low
    };
    assert!(width(200, 1) < width(50, 4) && width(50, 4) < width(50, 1));
}

#[test]
fn a_small_design_is_warned_of() {
    let warnings = draw(&design(5, 1), &suite(&[1; 3])).unwrap().projection().warnings.join("\n");
    for part in ["Only 3 of the 5", "errs wide", "no practice task"] {
        assert!(warnings.contains(part), "{warnings}");
    }
}
