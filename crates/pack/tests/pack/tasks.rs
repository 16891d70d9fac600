use tiltyard_model::{Source, Suite};
use tiltyard_pack::{Pack, Packs};
use tiltyard_task::{Ground, Problems};

use crate::{FULL, Shelf, full_with, says};

const TEMPLATE: &str = r#"sites = ["jotter"]
kind = "change"
intent = "Upload a file."
login = "Grace"
check = { state = "uploads", with = { owner = "Grace" }, rows = [["a.txt"]] }"#;

fn suite(pack: &Pack) -> Result<Suite, Problems> {
    pack.tasks.as_ref().expect("it has tasks").read()?.instantiate_on(&Ground {
        world: None,
        seed: 0,
        addresses: &[(pack.site.clone(), pack.address.clone())].into(),
        containers: &[(pack.site.clone(), pack.container_site())].into(),
    })
}

#[test]
fn a_packs_templates_make_a_suite_of_its_name() {
    let shelf = Shelf::new();
    shelf.put("notes/tasks/upload.toml", TEMPLATE);
    let suite = suite(&shelf.pack(FULL)).unwrap();
    assert_eq!([&suite.id.name, &suite.tasks[0].id], ["notes", "jotter/upload.0"]);
    assert_eq!(suite.tasks[0].start_urls, ["http://notes.localhost:8100/app/"]);
    let source = &suite.tasks[0].checks[0].source;
    assert!(matches!(source, Source::State { query, .. } if query == "uploads"), "{source:?}");
}

#[test]
fn a_suites_hash_follows_its_sites_content_and_the_queries_that_judge_it() {
    let shelf = Shelf::new();
    shelf.put("notes/tasks/upload.toml", TEMPLATE);
    let hash = |text: &str| suite(&shelf.pack(text)).unwrap().id.hash;
    assert_ne!(hash(&full_with("ls /uploads", "ls /elsewhere")), hash(FULL));
    assert_ne!(hash(&format!("{FULL}\n[[setup]]\nrun = 'seed more'")), hash(FULL));
    assert_eq!(hash(&full_with(":8100", ":8101")), hash(FULL));
    assert_eq!(hash(&full_with("count(*)", "max(id)")), hash(FULL));
}

#[test]
fn a_broken_template_leaves_the_pack_readable() {
    let shelf = Shelf::new();
    shelf.put("notes/tasks/upload.toml", TEMPLATE.replace("change", "chnage"));
    says(suite(&shelf.pack(FULL)), &["upload.toml, line 2", "did you mean `change`?"]);
}

#[test]
fn the_shipped_applications_have_tasks_that_suit_them() {
    for name in ["mediawiki", "wordpress"] {
        let suite = suite(Packs::shipped().get(name).unwrap_or_else(|it| panic!("{it}")));
        assert!(suite.unwrap_or_else(|it| panic!("{it}")).tasks.len() >= 12, "{name}");
    }
}
