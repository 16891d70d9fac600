use crate::Project;

/// What `web` gets for `KEY: written`, with these lines in `.env`.
#[track_caller]
fn value(key: &str, written: &str, dot_env: &str) -> Option<String> {
    let project = Project::of_service(&format!("environment: {{{key}: {written}}}"));
    project.with(".env", dot_env).drafted().variable("web", key)
}

#[test]
fn variables_are_filled_as_compose_fills_them() {
    for (written, wanted) in [
        ("$A_NAME-${A_NAME}", "ann-ann"),
        ("${NO_NAME:-x} ${NO_NAME-y}", "x y"),
        ("${EMPTY_NAME:-x}|${EMPTY_NAME-y}", "x|"),
        ("${A_NAME:+x}|${EMPTY_NAME:+y}|${EMPTY_NAME+z}|${NO_NAME+w}", "x||z|"),
        ("${NO_NAME:-${NO_HOST:-${A_NAME}}}!", "ann!"),
        ("$$A_NAME $1 $ é$", "$A_NAME $1 $ é$"),
        ("[${NO_NAME}]", "[]"),
        ("${A_NAME:?}", "ann"),
    ] {
        let found = value("X", &format!("'{written}'"), "A_NAME=ann\nEMPTY_NAME=");
        assert_eq!(found.as_deref(), Some(wanted), "{written}");
    }
}

#[test]
fn env_files_are_read_as_compose_reads_them() {
    for (lines, wanted) in [
        ("A_NAME=x # comment", "x"),
        ("A_NAME=x# not one", "x# not one"),
        ("# first\n\nexport A_NAME = \"x # y\" # z", "x # y"),
        ("A_NAME: x", "x"),
        ("B=1\nA_NAME='$B \\t Let\\'s'", "$B \\t Let's"),
        ("B=1\nA_NAME=\"$B\\t\\\"\\$B\"", "1\t\"$B"),
        ("A_NAME=\"two\nlines\"\nB=1", "two\nlines"),
        ("\u{feff}A_NAME=first\r\nA_NAME=last\r\n", "last"),
    ] {
        assert_eq!(value("X", "$A_NAME", lines).as_deref(), Some(wanted), "{lines}");
    }
    let mut project =
        Project::of_service("environment: [A_NAME, NO_NAME]").with(".env", "A_NAME=file");
    project.environment.insert("A_NAME".into(), "shell".into());
    let drafted = project.drafted();
    assert_eq!(drafted.variable("web", "A_NAME").as_deref(), Some("shell"));
    assert_eq!(drafted.variable("web", "NO_NAME"), None);

    let problem = Project::of_service("").with(".env", "A=1\nB='hunter2").plan().err().unwrap();
    assert!(problem.contains("line 2") && !problem.contains("hunter2"), "{problem}");
}

#[test]
fn what_may_be_a_password_stays_in_the_environment() {
    for (key, written, line, wanted) in [
        ("X", "$DB_PW", "DB_PW=hunter2", "<DB_PW>"),
        ("X", "$MAGIC", "MAGIC=hunter2", "<MAGIC>"),
        ("ROOT_PASSWORD", "$APP_NAME", "APP_NAME=hunter2", "<APP_NAME>"),
        ("PASSWORD", "$N", "N=1234", "<N>"),
        ("X", "$DB_URL", "DB_URL=mysql://a:hunter2@db", "<DB_URL>"),
        ("X", "$DB_URL", "DB_URL=Server=db;Password=hunter2", "<DB_URL>"),
        ("X", "'x://a:$DB_NAME@db:$DB_PORT'", "DB_NAME=hunter2\nDB_PORT=1", "x://a:<DB_NAME>@db:1"),
        ("API_KEY", "null", "API_KEY=hunter2", "<API_KEY>"),
        ("API_KEY", "null", "", "<API_KEY>"),
        ("X", "$TILTYARD_MODEL_KEY", "TILTYARD_MODEL_KEY=hunter2", "<APP_TILTYARD_MODEL_KEY>"),
        ("PASSWORD", "'${PW:-example}'", "", "example"),
        ("AUTH_ENABLED", "$ON", "ON=true", "true"),
    ] {
        assert_eq!(value(key, written, line).as_deref(), Some(wanted), "{key}: {written}");
    }
}

#[test]
fn a_model_key_is_not_handed_on() {
    let mut project = Project::of_service("environment: [OPENAI_API_KEY]");
    project.environment.insert("OPENAI_API_KEY".into(), "mine".into());
    assert_eq!(project.drafted().plan.secrets, [("APP_OPENAI_API_KEY".into(), None)].into());
}

#[test]
fn secrets_of_one_name_stay_apart_and_secret_files_become_variables() {
    let drafted = Project::of(
        "services:
           web: {image: x, env_file: [a.env, {path: gone.env, required: false}]}
           other: {image: x, env_file: {path: b.env, format: raw}}
           db: {image: postgres, secrets: [db-pw], environment: [POSTGRES_PASSWORD_FILE=/run/secrets/db-pw]}
secrets: {db-pw: {file: pw.txt}}",
    )
    .with("a.env", "TOKEN=one")
    .with("b.env", "TOKEN=\"$two\"")
    .with("pw.txt", "three\n")
    .drafted();
    let values =
        drafted.plan.secrets.iter().map(|(name, value)| (&**name, value.as_deref().unwrap()));
    assert_eq!(
        Vec::from_iter(values),
        [("DB_PW", "three"), ("TOKEN", "\"$two\""), ("TOKEN_2", "one")]
    );
    assert_eq!(Vec::from_iter(drafted.container("db").environment.keys()), ["POSTGRES_PASSWORD"]);
}

#[test]
fn a_file_is_not_copied_with_the_secret_of_a_service_that_starts_later() {
    let drafted = Project::of(
        "services:
           web: {image: x, ports: ['80'], environment: [APP_PASSWORD], depends_on: [db]}
           db: {image: postgres, volumes: ['./init:/docker-entrypoint-initdb.d']}",
    )
    .with(".env", "APP_PASSWORD=low-tide-7")
    .with("init/tables.sql", "CREATE TABLE notes ();")
    .with("init/users.sql", "CREATE USER app PASSWORD 'low-tide-7';")
    .drafted();
    drafted.lacks("low-tide-7");
    drafted.notes("`users.sql` is not copied");
}
