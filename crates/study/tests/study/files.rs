use proptest::prelude::*;
use tiltyard_study::{Design, DesignFile, Method, Protocol};
use tiltyard_task::reading::TextFile;

use crate::{design, draw, suite};

const LEAST: &str =
    "name = 'Mugs'\nparticipants = 4\nattempts_per_task = 2\nconsent = 'I agree.'\n";

fn read(toml: &str) -> Result<Design, String> {
    let file = TextFile::decode("study.toml".into(), toml.as_bytes()).unwrap();
    DesignFile::read(&file).map(|file| file.design).map_err(|problems| problems.to_string())
}

#[test]
fn four_fields_are_enough() {
    assert_eq!(read(LEAST), Ok(design(4, 2)));
    assert_eq!(read(&Design::example().to_toml()), Ok(Design::example()));
}

#[test]
fn official_ids_need_no_quotes() {
    let sampling = read(&format!("{LEAST}[sampling]\nids = [3, '7']")).unwrap().sampling;
    assert_eq!((sampling.method, sampling.ids), (Method::Listed, vec!["3".into(), "7".into()]));
}

#[test]
fn ids_as_a_spreadsheet_writes_them_are_the_same_ids() {
    let with = |ids| read(&format!("{LEAST}practice = [{ids}]")).unwrap();
    assert_eq!(with("3.0, '7.0', ' 8 '"), with("3, 7, 8"));
}

#[test]
fn a_study_file_has_a_limit() {
    let of_size = |bytes: usize| read(&format!("{LEAST}{}", " ".repeat(bytes - LEAST.len())));
    assert_eq!(of_size(4 << 20), Ok(design(4, 2)));
    assert!(of_size((4 << 20) + 1).unwrap_err().contains("larger than 4 MB"));
}

#[test]
fn a_list_for_another_suite_gets_hints_for_its_first_ids() {
    let mut design = design(4, 2);
    design.sampling.skip = (0..40).map(|n| format!("t{n}.x")).collect();
    let problems = draw(&design, &suite(&[1; 40])).unwrap_err();
    assert_eq!(["unknown task", "did you mean"].map(|it| problems.matches(it).count()), [40, 10]);
}

#[test]
fn every_problem_is_told_with_its_line() {
    let toml = "name = 'Mugs'\nparticipants = 2\nattempts_per_task = 3\ntime_limit_secnds = 5\n\
                practice = ['a', 'a']\n[sampling]\nmethod = 'stratified'\nids = ['b']\n";
    let problems = read(toml).unwrap_err();
    for part in [
        "field `consent`: is missing",
        "line 3, field `attempts_per_task`: can be at most 2",
        "did you mean `time_limit_seconds`?",
        "line 5, field `practice[1]`: has `a` twice",
        "field `sampling.size`: is missing",
        "line 8, field `sampling.ids`: is only for",
    ] {
        assert!(problems.contains(part), "`{part}` is not in {problems}");
    }
}

#[test]
fn a_stored_protocol_reads_back_unless_its_counts_are_wild() {
    let protocol = draw(&design(4, 2), &suite(&[1; 3])).unwrap();
    assert_eq!(Protocol::from_json(&protocol.to_json()).unwrap(), protocol);
    let wild = protocol.to_json().replace(r#""participants":4"#, r#""participants":4000000000"#);
    assert!(Protocol::from_json(&wild).is_err());
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn any_text_and_seed_outlast_being_written(text in "[\\PC\n\t\"'\\\\#]{0,60}", seed: u64) {
        let mut design = Design::example();
        (design.consent, design.instructions) = (format!("a{text}z"), text.trim().to_owned());
        (design.seed, design.sampling.seed) = (seed, !seed);
        prop_assert_eq!(read(&design.to_toml()), Ok(design));
    }
}
