//! Drafts, through the crate's public functions, and then through the pack reader.

mod compose;
mod edits;
mod logins;
mod sources;
mod variables;

use std::{collections::BTreeMap, fs, path::Path};

use tempfile::TempDir;
use tiltyard_pack::{Container, Pack, fill_secrets};
use tiltyard_scaffold::{Compose, Plan, Wishes};

struct Project {
    folder: TempDir,
    environment: BTreeMap<String, String>,
    profiles: Vec<String>,
    wishes: Wishes,
}

/// A plan, and what the reader makes of it once it is saved.
struct Drafted {
    plan: Plan,
    pack: Pack,
    folder: TempDir,
}

impl Project {
    fn of(compose: &str) -> Self {
        let (folder, (environment, profiles)) = (TempDir::new().unwrap(), Default::default());
        Self { folder, environment, profiles, wishes: wishes() }.with("compose.yaml", compose)
    }

    /// It has one service, `web`, with an image and `keys`.
    fn of_service(keys: &str) -> Self {
        Self::of(&format!("services:\n  web: {{ image: app, {keys} }}"))
    }

    fn with(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn plan(&self) -> Result<Plan, String> {
        let compose = Compose::read(self.folder.path(), self.environment.clone(), &self.profiles);
        compose.and_then(|it| it.plan(&BTreeMap::new(), &self.wishes)).map_err(|it| it.to_string())
    }

    #[track_caller]
    fn drafted(&self) -> Drafted {
        Drafted::of(self.plan().unwrap_or_else(|problem| panic!("{problem}")))
    }
}

impl Drafted {
    #[track_caller]
    fn of(plan: Plan) -> Self {
        let folder = TempDir::new().unwrap();
        let own = folder.path().join(&plan.name);
        fs::create_dir(&own).unwrap();
        plan.write_files(&own).unwrap();
        fs::write(own.join("pack.toml"), plan.toml()).unwrap();
        let pack = Pack::read(&own).unwrap_or_else(|why| panic!("{why}\n{}", plan.toml()));
        Self { plan, pack, folder }
    }

    #[track_caller]
    fn container(&self, name: &str) -> &Container {
        self.pack.containers.iter().find(|one| one.name == name).expect(name)
    }

    fn variable(&self, container: &str, name: &str) -> Option<String> {
        self.container(container).environment.get(name).map(|value| shown(value))
    }

    #[track_caller]
    fn file(&self, path: &str) -> String {
        fs::read_to_string(self.folder.path().join(&self.plan.name).join(path)).expect(path)
    }

    #[track_caller]
    fn notes(&self, part: &str) {
        let notes = &self.plan.notes;
        assert!(notes.iter().any(|note| note.contains(part)), "{part:?} is not in {notes:#?}");
    }

    #[track_caller]
    fn lacks(&self, secret: &str) {
        fn search(path: &Path, secret: &str) {
            match fs::read_dir(path) {
                Ok(entries) => entries.for_each(|entry| search(&entry.unwrap().path(), secret)),
                Err(_) => assert!(!fs::read_to_string(path).unwrap().contains(secret), "{path:?}"),
            }
        }
        search(self.folder.path(), secret);
    }
}

fn wishes() -> Wishes {
    Wishes { name: "notes".into(), ..Wishes::default() }
}

/// With each secret as `<NAME>`.
fn shown(text: &str) -> String {
    fill_secrets::<()>(text, |name| Ok(format!("<{name}>"))).unwrap()
}

fn all_shown(texts: &[String]) -> Vec<String> {
    texts.iter().map(|text| shown(text)).collect()
}
