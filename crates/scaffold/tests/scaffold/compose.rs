use tiltyard_pack::{DatabaseKind, Image};

use crate::{Project, all_shown};

const COMPOSE: &str = include_str!("project/compose.yaml");

fn whole_project(compose: impl AsRef<[u8]>) -> Project {
    Project::of("")
        .with("compose.yaml", compose)
        .with(".env", "DB_PASSWORD='tide pool 7'\nDB_NAME=notes_dev\nCACHE=kelp-forest\n")
        .with("web.env", "LOG_LEVEL=info\nMAIL_TOKEN=sea-glass-9\nDEBUG=yes\n")
        .with("db/schema.sql", include_str!("project/db/schema.sql"))
        .with("pgdata/PG_VERSION", "16")
        .with("web/Dockerfile", include_str!("project/web/Dockerfile"))
        .with("web/.dockerignore", "node_modules\n*.log\n!keep.log\n")
        .with("web/node_modules/left/pad.js", "")
        .with("web/debug.log", "")
        .with("web/keep.log", "")
        .with("web/.env.local", "OTHER=driftwood")
        .with("web/config.js", "const password = 'tide pool 7';")
}

#[test]
fn a_whole_project_carries_over() {
    let drafted = whole_project(COMPOSE).drafted();
    let pack = &drafted.pack;
    let names = Vec::from_iter(pack.containers.iter().map(|one| one.name.as_str()));
    assert_eq!(names, ["cache", "db", "migrate", "web"]);
    assert_eq!((pack.web().0.name.as_str(), pack.web().1), ("web", 3000));
    assert_eq!(pack.address, "http://localhost:8000");
    for (name, value) in [
        ("DATABASE_URL", "postgres://notes:<DB_PASSWORD>@db:5432/notes_dev"),
        ("DEBUG", "no"),
        ("PUBLIC_URL", "http://localhost:8000/app"),
        ("PRICE", "$5"),
        ("LOG_LEVEL", "info"),
        ("MAIL_TOKEN", "<MAIL_TOKEN>"),
    ] {
        assert_eq!(drafted.variable("web", name).as_deref(), Some(value));
    }
    assert!(drafted.plan.toml().contains("PUBLIC_URL = \"{{origin}}/app\""));
    assert_eq!(Vec::from_iter(pack.secrets()), ["CACHE", "DB_PASSWORD", "MAIL_TOKEN"]);
    assert_eq!(drafted.plan.secrets["DB_PASSWORD"].as_deref(), Some("tide pool 7"));
    for secret in ["tide pool 7", "kelp-forest", "sea-glass-9", "driftwood"] {
        drafted.lacks(secret);
    }

    let (cache, db) = (drafted.container("cache"), drafted.container("db"));
    assert_eq!(all_shown(&cache.command), ["redis-server", "--requirepass", "<CACHE>"]);
    let ready = cache.ready.as_ref().unwrap();
    assert_eq!(ready.arguments[2], r#"redis-cli -a ''"$SECRET_CACHE"'' ping"#);
    assert_eq!(ready.deadline.as_secs(), 300);
    assert_eq!(
        drafted.container("migrate").command[4..],
        ["./manage", "migrate", "--label", "first run"]
    );
    assert_eq!(db.shared_memory_bytes, Some(256 << 20));
    assert_eq!(db.volumes[0].path, "/var/lib/postgresql/data");
    assert!(db.stop.is_none() && cache.stop.is_some());
    assert!(matches!(&db.image, Image::Build(build) if build.bases == ["postgres:16-alpine"]));

    let database = pack.database.as_ref().unwrap();
    assert_eq!((database.kind, &*database.client.container), (DatabaseKind::Postgresql, "db"));
    let client = "env PGPASSWORD=<DB_PASSWORD> psql --username=notes --dbname=notes_dev";
    assert_eq!(all_shown(&database.client.arguments).join(" "), client);

    let files = [
        "db/.mounts/1/schema.sql",
        "db/Dockerfile",
        "web/.dockerignore",
        "web/Dockerfile",
        "web/keep.log",
    ];
    assert_eq!(Vec::from_iter(drafted.plan.files.keys().map(|path| &path[7..])), files);
    assert!(
        drafted
            .file("images/db/Dockerfile")
            .contains(r#"COPY [".mounts/1","/docker-entrypoint-initdb.d"]"#)
    );
    assert_eq!(
        drafted.file("images/web/Dockerfile"),
        "FROM node:22 AS site\nARG FLAVOUR=\"plain\"\nCOPY . /srv\n"
    );
    for part in [
        "`adminer` is left out: it needs the profile `tools`",
        "does not get the host's socket `/var/run/docker.sock`",
        "does not get the host's `~/photos`",
        "left out: `privileged`. Containers are unprivileged",
        "left out: `networks`",
        "left out: `restart`",
        "`db`: port 5432 is not published",
        "`web`: port 9229 is not published",
        "starts empty, in a volume, and not from `./pgdata`",
        "`.env.local` is not copied",
        "`config.js` is not copied",
    ] {
        drafted.notes(part);
    }
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    let plain = whole_project(COMPOSE).drafted().plan.toml();
    let windows = format!("\u{feff}{}", COMPOSE.replace('\n', "\r\n"));
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [windows.into_bytes(), wide] {
        assert_eq!(whole_project(bytes).drafted().plan.toml(), plain);
    }
}

#[test]
fn the_service_that_people_open_serves_the_site() {
    for (services, wanted) in [
        ("{a: {image: adminer, ports: [80]}, b: {image: x, ports: ['81:8081']}}", ("b", 8081)),
        (
            "{api: {image: x, ports: [8080]}, front: {image: y, ports: [3000], depends_on: [api]}}",
            ("front", 3000),
        ),
        (
            "{app: {image: x, ports: [80]}, edge: {image: 'nginx:1', ports: ['443:443', '8000:80']}}",
            ("edge", 80),
        ),
        (
            "{db: {image: mysql, ports: [3306]}, app: {image: x, expose: ['9000-9001/tcp']}}",
            ("app", 9000),
        ),
        ("{a: {image: x, ports: ['53:53/udp', '[::1]:8001:8002']}}", ("a", 8002)),
        ("{worker: {image: x}, web: {image: x}}", ("web", 80)),
    ] {
        let pack = Project::of(&format!("services: {services}")).drafted().pack;
        assert_eq!((pack.web().0.name.as_str(), pack.web().1), wanted, "{services}");
    }
    let mut project = whole_project(COMPOSE);
    (project.profiles, project.wishes.service) = (vec!["tools".into()], Some("adminer".into()));
    project.wishes.taken_ports = [8080, 8200].into();
    let pack = project.drafted().pack;
    assert_eq!((&*pack.web().0.name, &*pack.address), ("adminer", "http://localhost:8201"));
}

#[test]
fn a_database_gets_its_own_client() {
    for (image, environment, client) in [
        (
            "mysql:8",
            "MYSQL_ROOT_PASSWORD: r, MYSQL_DATABASE: d",
            "env MYSQL_PWD=r mysql --user=root --database=d",
        ),
        ("mariadb", "MARIADB_USER: u, MARIADB_PASSWORD: p", "env MYSQL_PWD=p mariadb --user=u"),
        ("mariadb:10.3", "MYSQL_ALLOW_EMPTY_PASSWORD: 1", "mysql --user=root"),
        (
            "postgis/postgis:16",
            "POSTGRES_HOST_AUTH_METHOD: trust",
            "psql --username=postgres --dbname=postgres",
        ),
        ("prom/mysql-exporter", "", ""),
        ("postgrest/postgrest", "", ""),
    ] {
        let services =
            format!("web: {{image: x}}, db: {{image: '{image}', environment: {{{environment}}}}}");
        let pack = Project::of(&format!("services: {{{services}}}")).drafted().pack;
        assert_eq!(
            pack.database.map(|it| it.client.arguments.join(" ")).unwrap_or_default(),
            client
        );
    }
}

#[test]
fn a_container_gets_the_name_by_which_it_is_called() {
    let drafted = Project::of(
        "services:
           Web.App: {image: x, ports: [80], environment: [DB_HOST=notes-db, 'URL=redis://cache:1']}
           postgres: {image: postgres, container_name: notes-db}
           redis: {image: redis, networks: {back: {aliases: [cache]}}}",
    )
    .drafted();
    let names = Vec::from_iter(drafted.pack.containers.iter().map(|one| one.name.as_str()));
    assert_eq!(names, ["notes-db", "cache", "web-app"]);
    drafted.notes("`postgres` is called `notes-db` here");
}

#[test]
fn what_a_pack_has_no_key_for_goes_in_the_image() {
    let drafted = Project::of(
        "services:
           web: {extends: {file: base.yaml, service: base}, command: [b], environment: [B=2], configs: [motd]}
configs: {motd: {content: hello}}",
    )
    .with("base.yaml", "services: {base: {image: x, entrypoint: run -v, command: [a], user: '33', working_dir: /srv, environment: {A: 1}}}")
    .drafted();
    assert_eq!(drafted.container("web").command, ["run", "-v", "b"]);
    assert_eq!(drafted.container("web").environment.len(), 2);
    let layers = "ENTRYPOINT []\nCMD []\nWORKDIR /srv\nUSER 33\nCOPY [\".mounts/1\",\"/motd\"]\n";
    assert!(drafted.file("images/web/Dockerfile").ends_with(layers));
}

#[test]
fn a_build_that_a_pack_cannot_do_is_left_to_compose() {
    for (build, dockerfile, why) in [
        ("..", "FROM x", "`..` is no folder of the project"),
        (".", "FROM x\nRUN --mount=type=cache,target=/c make", "needs BuildKit"),
        ("{args: [NPM_TOKEN]}", "FROM x\nARG NPM_TOKEN", "`NPM_TOKEN`, which may be a password"),
        ("{target: other}", "FROM x", "its `target` is not there"),
        ("{ssh: [default]}", "FROM x", "has no `ssh`"),
    ] {
        let project = Project::of(&format!("name: shed\nservices: {{web: {{build: {build}}}}}"));
        let drafted =
            project.with("Dockerfile", dockerfile).with(".env", "NPM_TOKEN=barnacle").drafted();
        assert!(
            matches!(&drafted.container("web").image, Image::Local { name, .. } if name == "shed-web")
        );
        drafted.notes(why);
        drafted.lacks("barnacle");
    }
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_project_is_copied() {
    let elsewhere = Project::of("").with("diary.txt", "dear diary");
    let project = Project::of_service("volumes: ['./link:/a', './site:/b', '../x:/c', 'C:\\x:/d']");
    let project = project.with("site/index.html", "<p>");
    for link in ["link", "site/inner"] {
        std::os::unix::fs::symlink(elsewhere.folder.path(), project.folder.path().join(link))
            .unwrap();
    }
    let drafted = project.drafted();
    drafted.lacks("dear diary");
    assert_eq!(drafted.file("images/web/.mounts/1/index.html"), "<p>");
    for part in ["host's `./link`", "host's `../x`", "host's `C:\\x`", "`inner` is not copied"] {
        drafted.notes(part);
    }
}

#[test]
fn a_faulty_file_is_refused_with_its_cause() {
    let many = Vec::from_iter((0..17).map(|number| format!("s{number}: {{image: x}}"))).join(",");
    for (compose, cause) in [
        ("", "has no `services`"),
        ("web:\n  image: x", "has no `services`"),
        ("services:\n  web:\n\timage: hunter2", "line 3"),
        ("services: {web: {ports: [80]}}", "`web` has neither `image` nor `build`"),
        ("services: {web: {image: x, ports: [eighty]}}", "`eighty` where a port should be"),
        ("services: {web: {image: x, depends_on: [db]}}", "depends on `db`"),
        (
            "services: {a: {image: x, links: [b]}, b: {image: x, depends_on: [a]}}",
            "wait for each other",
        ),
        ("services: {web: {extends: web}}", "extends itself"),
        ("services: {web: {image: 'x:${TAG:?}'}}", "needs the variable `TAG`"),
        ("services: {web: {image: 'x:${TAG'}}", "no `}`"),
        ("services: {web: {image: x, env_file: gone.env}}", "gone.env"),
        ("services: {web: {image: x, command: 'say \"hi'}}", "open quote"),
        ("services: {web: {image: x, stop_grace_period: soon}}", "duration `soon`"),
        (&format!("services: {{{many}}}"), "17 services"),
    ] {
        let problem = Project::of(compose).plan().err().expect(compose);
        assert!(problem.contains(cause) && !problem.contains("hunter2"), "{compose}: {problem}");
    }
}
