CREATE TABLE _home_links (
    title TEXT NOT NULL,
    blurb TEXT NOT NULL,
    address TEXT NOT NULL,
    login TEXT NOT NULL,
    password TEXT NOT NULL
);

CREATE TABLE _home_sums (id INTEGER PRIMARY KEY, expression TEXT NOT NULL, result TEXT NOT NULL);

CREATE TABLE _home_notes (text TEXT NOT NULL);
INSERT INTO _home_notes VALUES ('');
