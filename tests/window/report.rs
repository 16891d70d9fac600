//! The Report page: from a figure to its attempts, and saved as a file.

use crate::{
    app::App,
    desktop::Desktop,
    support::{FEW_TASKS, Tiltyard},
};

#[test]
fn a_figure_leads_to_its_attempts_and_the_report_is_saved() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let table = "actor,kind,task,passed\nAda,human,1,yes\nAda,human,2,yes\n\
                 <i>bot</i>,agent,1,yes\n<i>bot</i>,agent,2,no\n";
    tiltyard.lines(&["import", "results", &tiltyard.file("results.csv", table)]);

    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.go_to("Report");
    app.see(".paper .headlines", "−50.0 points");
    app.click(".paper td a", "1 of 2");
    app.see(".paper h2", "Counted attempts by <i>bot</i>");
    app.see_count(".paper tbody tr", 2);

    let out = tiltyard.data().with_file_name("report.html");
    app.click("ty-report-page button", "Save the report");
    app.fill("ty-save-report-dialog [name=path]", out.to_str().unwrap());
    desktop.press("Return");
    app.see("ty-save-report-dialog [role=status]", "Wrote");
    assert!(std::fs::read_to_string(out).unwrap().contains("−50.0 points"));
}
