use std::collections::HashSet;

use tiltyard_study::{PILOTS, Role, codes, find_code};

#[test]
fn no_two_codes_are_one_typo_apart() {
    let all = codes("Mugs", 1000);
    assert_eq!(all.len() as u32, 2000 + PILOTS);
    let (numbers, letters): (HashSet<_>, HashSet<_>) =
        all.iter().map(|it| it.code.split_once('-').unwrap()).unzip();
    assert_eq!((numbers.len(), letters.len()), (all.len(), all.len()));
}

#[test]
fn codes_outlast_more_participants_and_differ_between_studies() {
    let (few, more, other) = (codes("Mugs", 5), codes("MUGS", 9), codes("Cups", 5));
    for code in few.iter().map(|it| &it.code) {
        assert!(more.iter().any(|it| it.code == *code));
        assert!(other.iter().all(|it| it.code != *code));
    }
}

#[test]
fn a_code_is_found_as_people_type_it() {
    let spare = codes("Mugs", 5).remove(6);
    assert_eq!((spare.role, spare.seat, &spare.code[..4]), (Role::Spare, 6, "S02-"));
    let typed = format!(" so2 {} ", spare.code[4..].to_lowercase());
    assert_eq!(find_code("Mugs", 5, &typed).as_ref(), Some(&spare));
    assert_eq!(find_code("Mugs", 5, &spare.code.replace("02", "03")), None);
}
