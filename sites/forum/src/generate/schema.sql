CREATE TABLE forum_users (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL,
    bio TEXT NOT NULL,
    joined_at TEXT NOT NULL
);

CREATE TABLE forum_forums (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    title TEXT NOT NULL,
    category TEXT NOT NULL,
    description TEXT NOT NULL,
    sidebar TEXT NOT NULL,
    moderator_id INTEGER NOT NULL REFERENCES forum_users,
    subscriber_count INTEGER NOT NULL,
    created_at TEXT NOT NULL
);

CREATE TABLE forum_works (
    id INTEGER PRIMARY KEY,
    forum_id INTEGER NOT NULL REFERENCES forum_forums,
    title TEXT NOT NULL UNIQUE,
    maker TEXT NOT NULL
);

CREATE TABLE forum_posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    forum_id INTEGER NOT NULL REFERENCES forum_forums,
    author_id INTEGER NOT NULL REFERENCES forum_users,
    ups INTEGER NOT NULL DEFAULT 0,
    downs INTEGER NOT NULL DEFAULT 0,
    heat INTEGER NOT NULL DEFAULT 0,
    comment_count INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    active_at TEXT NOT NULL,
    edited_at TEXT,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    url TEXT,
    image TEXT,
    subject TEXT,
    stance TEXT,
    article TEXT
);

CREATE TABLE forum_comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    post_id INTEGER NOT NULL REFERENCES forum_posts,
    parent_id INTEGER REFERENCES forum_comments,
    author_id INTEGER NOT NULL REFERENCES forum_users,
    ups INTEGER NOT NULL DEFAULT 0,
    downs INTEGER NOT NULL DEFAULT 0,
    is_deleted INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    edited_at TEXT,
    body TEXT NOT NULL
);

CREATE TABLE forum_post_votes (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES forum_users,
    post_id INTEGER NOT NULL REFERENCES forum_posts,
    direction INTEGER NOT NULL CHECK (direction IN (1, -1))
);

CREATE TABLE forum_comment_votes (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES forum_users,
    comment_id INTEGER NOT NULL REFERENCES forum_comments,
    direction INTEGER NOT NULL CHECK (direction IN (1, -1))
);

CREATE TABLE forum_subscriptions (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES forum_users,
    forum_id INTEGER NOT NULL REFERENCES forum_forums,
    UNIQUE (user_id, forum_id)
);

CREATE TABLE forum_saves (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES forum_users,
    post_id INTEGER NOT NULL REFERENCES forum_posts
);

CREATE TABLE forum_uploads (id INTEGER PRIMARY KEY, data_url TEXT NOT NULL);

-- What visits have posted. `text` is all of a post in lower case, on one line, between spaces.
CREATE VIEW forum_new_posts AS
SELECT p.id, forum_id, f.name AS forum, author_id, p.title, body, url, image,
    ' ' || lower(replace(replace(
        p.title || ' ' || body || ' ' || coalesce(url, image, ''), char(10), ' '), '’', ''''
    )) || ' ' AS text
FROM forum_posts p JOIN forum_forums f ON f.id = forum_id
WHERE p.created_at > '2026-03-18 09:00:00';
