-- People and groups share one space of handles, since both own projects.
CREATE TABLE code_accounts (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('user', 'group')),
    handle TEXT NOT NULL UNIQUE COLLATE NOCASE,
    name TEXT NOT NULL,
    bio TEXT NOT NULL DEFAULT '',
    visibility TEXT NOT NULL DEFAULT 'public',
    email TEXT NOT NULL DEFAULT '',
    location TEXT NOT NULL DEFAULT '',
    organization TEXT NOT NULL DEFAULT '',
    website TEXT NOT NULL DEFAULT '',
    status TEXT NOT NULL DEFAULT '',
    is_busy INTEGER NOT NULL DEFAULT 0,
    feed_token TEXT NOT NULL DEFAULT '',
    mail_token TEXT NOT NULL DEFAULT '',
    password_hash TEXT NOT NULL DEFAULT '',
    created_at TEXT NOT NULL
);

CREATE TABLE code_follows (
    follower_id INTEGER NOT NULL,
    followed_id INTEGER NOT NULL,
    UNIQUE (follower_id, followed_id)
);
CREATE INDEX code_follows_by_followed ON code_follows (followed_id);

CREATE TABLE code_projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    -- The owner's handle, a slash and the project's slug.
    path TEXT NOT NULL UNIQUE COLLATE NOCASE,
    description TEXT NOT NULL DEFAULT '',
    -- Joined by a comma and a space.
    topics TEXT NOT NULL DEFAULT '',
    language TEXT NOT NULL DEFAULT '',
    visibility TEXT NOT NULL CHECK (visibility IN ('public', 'internal', 'private')),
    default_branch TEXT NOT NULL DEFAULT 'main',
    forked_from_id INTEGER,
    template TEXT NOT NULL DEFAULT '',
    created_at TEXT NOT NULL,
    active_at TEXT NOT NULL
);
CREATE INDEX code_projects_by_source ON code_projects (forked_from_id);

CREATE TABLE code_stars (
    project_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    UNIQUE (project_id, user_id)
);

-- Of a project or of a group, whose members have their role in all its projects.
CREATE TABLE code_members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER,
    group_id INTEGER,
    user_id INTEGER NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('Guest', 'Reporter', 'Developer', 'Maintainer', 'Owner')),
    expires_on TEXT,
    created_at TEXT NOT NULL,
    UNIQUE (project_id, user_id),
    UNIQUE (group_id, user_id)
);
CREATE INDEX code_members_by_user ON code_members (user_id);

-- Commits never change, so a fork shares its source's. A commit's id is above its parents'.
CREATE TABLE code_commits (
    id INTEGER PRIMARY KEY,
    sha TEXT NOT NULL,
    -- Where it was made.
    project_id INTEGER NOT NULL,
    branch TEXT NOT NULL,
    parent_id INTEGER,
    -- A merge's second parent.
    merged_id INTEGER,
    author_id INTEGER NOT NULL,
    message TEXT NOT NULL,
    origin TEXT NOT NULL CHECK (origin IN ('push', 'setup', 'editor', 'merge')),
    created_at TEXT NOT NULL
);
CREATE INDEX code_commits_by_sha ON code_commits (sha);
CREATE INDEX code_commits_by_author ON code_commits (author_id, project_id);

-- What a commit did to a file, against its first parent.
CREATE TABLE code_changes (
    id INTEGER PRIMARY KEY,
    commit_id INTEGER NOT NULL,
    project_id INTEGER NOT NULL,
    path TEXT NOT NULL,
    -- The change that this one replaces.
    previous_id INTEGER,
    -- The whole file, or NULL if it was deleted.
    text TEXT
);
CREATE INDEX code_changes_by_commit ON code_changes (commit_id, path);

CREATE TABLE code_branches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    head_id INTEGER NOT NULL,
    UNIQUE (project_id, name)
);

CREATE TABLE code_labels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL,
    name TEXT NOT NULL COLLATE NOCASE,
    description TEXT NOT NULL,
    color TEXT NOT NULL,
    UNIQUE (project_id, name)
);

CREATE TABLE code_milestones (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    starts_on TEXT,
    due_on TEXT,
    state TEXT NOT NULL DEFAULT 'open',
    UNIQUE (project_id, number)
);

-- Issues and merge requests.
CREATE TABLE code_tickets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('issue', 'merge')),
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    author_id INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'closed', 'merged')),
    milestone_id INTEGER,
    due_on TEXT,
    source_branch TEXT NOT NULL DEFAULT '',
    target_branch TEXT NOT NULL DEFAULT '',
    -- The two branches' heads when the request was last opened, closed or merged.
    source_id INTEGER,
    target_id INTEGER,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    UNIQUE (project_id, kind, number)
);
CREATE INDEX code_tickets_by_author ON code_tickets (author_id);

CREATE TABLE code_assignments (
    ticket_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    duty TEXT NOT NULL CHECK (duty IN ('assignee', 'reviewer')),
    UNIQUE (ticket_id, duty, user_id)
);
CREATE INDEX code_assignments_by_user ON code_assignments (user_id, duty);

CREATE TABLE code_ticket_labels (
    ticket_id INTEGER NOT NULL,
    label_id INTEGER NOT NULL,
    UNIQUE (ticket_id, label_id)
);
CREATE INDEX code_ticket_labels_by_label ON code_ticket_labels (label_id);

-- Comments, reviews, and the events that a ticket's page lists between them.
CREATE TABLE code_notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ticket_id INTEGER NOT NULL,
    author_id INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('comment', 'approval', 'objection', 'event')),
    body TEXT NOT NULL,
    created_at TEXT NOT NULL
);
CREATE INDEX code_notes_by_ticket ON code_notes (ticket_id, kind);

CREATE TABLE code_todos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL,
    ticket_id INTEGER NOT NULL,
    actor_id INTEGER NOT NULL,
    reason TEXT NOT NULL CHECK (reason IN ('assignee', 'reviewer', 'mention', 'marked')),
    is_done INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL
);
CREATE INDEX code_todos_by_user ON code_todos (user_id, is_done);

-- Every role that someone has in a project, directly or through its group.
CREATE VIEW code_access AS
SELECT project_id, user_id, role FROM code_members WHERE project_id IS NOT NULL
UNION ALL
SELECT p.id, m.user_id, m.role FROM code_members m JOIN code_projects p ON p.owner_id = m.group_id;

-- Such as `nellison/dotfiles#3` for an issue, or `nellison/dotfiles!3` for a merge request.
CREATE VIEW code_references AS
SELECT t.id, p.path || iif(t.kind = 'issue', '#', '!') || t.number AS reference
FROM code_tickets t JOIN code_projects p ON p.id = t.project_id;

-- The commits of each branch. Name a project, or every branch is walked.
CREATE VIEW code_history AS
SELECT b.project_id, b.name AS branch, c.id AS commit_id, c.author_id, c.message, c.created_at
FROM code_branches b CROSS JOIN code_commits c ON c.id IN (
    WITH RECURSIVE line(id) AS (
        SELECT b.head_id
        UNION SELECT parent_id FROM code_commits JOIN line USING (id)
        UNION SELECT merged_id FROM code_commits JOIN line USING (id) WHERE merged_id NOT NULL
    ) SELECT id FROM line
);

-- The files of each branch as they are now. Name a project here too.
CREATE VIEW code_files AS
SELECT p.id AS project_id, p.path AS project, b.name AS branch,
    b.name = p.default_branch AS is_default, f.path, f.text
FROM code_projects p CROSS JOIN code_branches b ON b.project_id = p.id
CROSS JOIN code_changes f ON f.id IN (
    WITH RECURSIVE line(id) AS (
        SELECT b.head_id UNION ALL SELECT parent_id FROM code_commits JOIN line USING (id)
    ) SELECT max(id) FROM code_changes WHERE commit_id IN line GROUP BY path
)
WHERE f.text NOT NULL;
