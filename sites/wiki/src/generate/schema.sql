-- No visit changes any of these tables. Every `id`, and every `…_id` but `map_id` and `place_id`, is
-- the id of an article. `place_id` is a row of maps_places. Years are numbers, and dates read 1994-03-09.

CREATE TABLE wiki_articles (
    id INTEGER PRIMARY KEY,
    -- The name, with a qualifier in brackets if the name is shared.
    title TEXT NOT NULL UNIQUE COLLATE NOCASE,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    -- How many articles link to it.
    inbound INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX wiki_articles_by_name ON wiki_articles (name);

CREATE TABLE wiki_texts (
    id INTEGER PRIMARY KEY,
    description TEXT NOT NULL,
    infobox TEXT NOT NULL,
    lead TEXT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE wiki_redirects (title TEXT PRIMARY KEY COLLATE NOCASE, article_id INTEGER NOT NULL);
CREATE TABLE wiki_links (from_id INTEGER NOT NULL, to_id INTEGER NOT NULL);
CREATE TABLE wiki_categories (name TEXT PRIMARY KEY COLLATE NOCASE, parent TEXT);
CREATE TABLE wiki_members (article_id INTEGER NOT NULL, category TEXT NOT NULL);

-- Dropped once its lists have become rows of the four tables above.
CREATE TABLE wiki_drafts (id INTEGER PRIMARY KEY, links TEXT, categories TEXT, redirects TEXT);

CREATE TABLE wiki_region (id INTEGER PRIMARY KEY, name TEXT NOT NULL, chartered INTEGER NOT NULL);

-- A genre, sport, field of study or industry.
CREATE TABLE wiki_topics (id INTEGER PRIMARY KEY, family TEXT NOT NULL, summary TEXT NOT NULL);
CREATE TABLE wiki_years (id INTEGER PRIMARY KEY, year INTEGER NOT NULL UNIQUE);

CREATE TABLE wiki_counties (id INTEGER PRIMARY KEY, map_id INTEGER NOT NULL, formed INTEGER NOT NULL);

CREATE TABLE wiki_towns (
    id INTEGER PRIMARY KEY,
    map_id INTEGER NOT NULL,
    place_id INTEGER NOT NULL,
    county_id INTEGER NOT NULL,
    founded INTEGER NOT NULL,
    founder TEXT NOT NULL,
    trade TEXT NOT NULL,
    nickname TEXT NOT NULL
);

CREATE TABLE wiki_censuses (town_id INTEGER NOT NULL, year INTEGER NOT NULL, population INTEGER NOT NULL);

-- `until` is NULL while a term, tenancy, spell or period lasts.
CREATE TABLE wiki_mayors (person_id INTEGER PRIMARY KEY, town_id INTEGER NOT NULL, since INTEGER NOT NULL, until INTEGER);

CREATE TABLE wiki_places (
    id INTEGER PRIMARY KEY,
    place_id INTEGER NOT NULL,
    category TEXT NOT NULL,
    noun TEXT NOT NULL,
    town_id INTEGER,
    county_id INTEGER NOT NULL,
    opened INTEGER NOT NULL,
    -- No two places of a category have the same size.
    size INTEGER NOT NULL,
    story TEXT NOT NULL,
    architect_id INTEGER
);

-- A category's list, and the words for its `opened` and `size`.
CREATE TABLE wiki_measures (
    category TEXT PRIMARY KEY,
    list_id INTEGER NOT NULL,
    plural TEXT NOT NULL,
    began TEXT NOT NULL,
    measure TEXT NOT NULL,
    unit TEXT NOT NULL
);

CREATE TABLE wiki_rankings (field TEXT NOT NULL, university_id INTEGER NOT NULL, rank INTEGER NOT NULL);

CREATE TABLE wiki_people (
    id INTEGER PRIMARY KEY,
    middle_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    is_woman INTEGER NOT NULL,
    occupation TEXT NOT NULL,
    born TEXT NOT NULL,
    died TEXT,
    birthplace_id INTEGER NOT NULL,
    -- Where they grew up.
    hometown_id INTEGER NOT NULL,
    college_id INTEGER,
    graduated INTEGER,
    spouse_id INTEGER,
    married INTEGER
);

CREATE TABLE wiki_companies (
    id INTEGER PRIMARY KEY,
    industry TEXT NOT NULL,
    products TEXT NOT NULL,
    founded INTEGER NOT NULL,
    founder_id INTEGER NOT NULL,
    town_id INTEGER NOT NULL,
    employees INTEGER NOT NULL,
    revenue_millions INTEGER NOT NULL,
    parent_id INTEGER,
    acquired INTEGER
);

CREATE TABLE wiki_books (
    id INTEGER PRIMARY KEY,
    author_id INTEGER NOT NULL,
    year INTEGER NOT NULL,
    genre TEXT NOT NULL,
    pages INTEGER NOT NULL,
    publisher_id INTEGER NOT NULL,
    setting_id INTEGER NOT NULL,
    hero TEXT NOT NULL,
    plot TEXT NOT NULL
);

CREATE TABLE wiki_films (
    id INTEGER PRIMARY KEY,
    -- A director has at most one film a year.
    director_id INTEGER NOT NULL,
    year INTEGER NOT NULL,
    released TEXT NOT NULL,
    genre TEXT NOT NULL,
    minutes INTEGER NOT NULL,
    budget_thousands INTEGER NOT NULL,
    gross_thousands INTEGER NOT NULL,
    studio_id INTEGER NOT NULL,
    composer_id INTEGER NOT NULL,
    book_id INTEGER,
    plot TEXT NOT NULL
);
CREATE INDEX wiki_films_by_director ON wiki_films (director_id, year);

CREATE TABLE wiki_roles (film_id INTEGER NOT NULL, billing INTEGER NOT NULL, actor_id INTEGER NOT NULL, role TEXT NOT NULL);
CREATE INDEX wiki_roles_by_film ON wiki_roles (film_id, billing);

-- Where each part of a film was shot. A film has no two scenes of one name, nor two at one site.
CREATE TABLE wiki_shoots (film_id INTEGER NOT NULL, scene TEXT NOT NULL, site_id INTEGER NOT NULL);

-- The stages of a director's career, which head the sections of the article.
CREATE TABLE wiki_periods (director_id INTEGER NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL, heading TEXT NOT NULL);

CREATE TABLE wiki_scientists (
    id INTEGER PRIMARY KEY,
    field TEXT NOT NULL,
    -- Three different universities, with `college_id`.
    doctorate_id INTEGER NOT NULL,
    faculty_id INTEGER NOT NULL,
    adviser_id INTEGER
);

CREATE TABLE wiki_discoveries (id INTEGER PRIMARY KEY, scientist_id INTEGER NOT NULL UNIQUE, year INTEGER NOT NULL, summary TEXT NOT NULL);

-- `field` is film, literature or science.
CREATE TABLE wiki_awards (id INTEGER PRIMARY KEY, field TEXT NOT NULL, since INTEGER NOT NULL, venue_id INTEGER NOT NULL, trophy TEXT NOT NULL);

-- A nomination, which may have won. `work_id` is a film, book or discovery.
CREATE TABLE wiki_honours (
    award_id INTEGER NOT NULL,
    year INTEGER NOT NULL,
    category TEXT,
    work_id INTEGER NOT NULL,
    person_id INTEGER NOT NULL,
    won INTEGER NOT NULL
);
CREATE INDEX wiki_honours_by_work ON wiki_honours (work_id);

CREATE TABLE wiki_leagues (id INTEGER PRIMARY KEY, sport TEXT NOT NULL, founded INTEGER NOT NULL, trophy TEXT NOT NULL);

-- A town has at most one team in a league.
CREATE TABLE wiki_teams (
    id INTEGER PRIMARY KEY,
    league_id INTEGER NOT NULL,
    town_id INTEGER NOT NULL,
    nickname TEXT NOT NULL,
    founded INTEGER NOT NULL,
    colors TEXT NOT NULL,
    coach TEXT NOT NULL
);

-- Both years are included, and a team's next tenancy starts in the year after.
CREATE TABLE wiki_tenancies (team_id INTEGER NOT NULL, ground_id INTEGER NOT NULL, since INTEGER NOT NULL, until INTEGER);

CREATE TABLE wiki_finals (
    league_id INTEGER NOT NULL,
    year INTEGER NOT NULL,
    winner_id INTEGER NOT NULL,
    loser_id INTEGER NOT NULL,
    series TEXT NOT NULL,
    attendance INTEGER NOT NULL
);

CREATE TABLE wiki_spells (player_id INTEGER NOT NULL, team_id INTEGER NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL, games INTEGER NOT NULL);

CREATE TABLE wiki_events (
    id INTEGER PRIMARY KEY,
    noun TEXT NOT NULL,
    happened TEXT NOT NULL,
    site_id INTEGER NOT NULL,
    measure TEXT NOT NULL,
    amount INTEGER NOT NULL,
    story TEXT NOT NULL,
    -- A writer who later gave an account of it.
    chronicler_id INTEGER
);

-- People, with the words that their articles need.
CREATE VIEW wiki_lives AS
SELECT p.*, a.name, replace(a.name, ' ', ' ' || middle_name || ' ') AS full_name, last_name AS last,
    substr(born, 1, 4) + 0 AS birth_year, substr(died, 1, 4) + 0 AS death_year,
    iif(is_woman, 'she', 'he') AS he, iif(is_woman, 'her', 'his') AS his, iif(is_woman, 'her', 'him') AS him
FROM wiki_people p JOIN wiki_articles a USING (id);
