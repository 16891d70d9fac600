-- What the pack's queries read. It is made once the wiki is seeded, so `seeded_*` hold that state.
CREATE DATABASE checks CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
USE checks;

CREATE USER reader@localhost;
GRANT SELECT ON wiki.* TO reader@localhost;
GRANT SELECT, EXECUTE ON checks.* TO reader@localhost;

-- MediaWiki stores text as bytes.
CREATE FUNCTION utf8(bytes MEDIUMBLOB) RETURNS MEDIUMTEXT DETERMINISTIC
RETURN CONVERT(bytes USING utf8mb4);

-- A title as pages show it.
CREATE FUNCTION full_title(namespace INT, title VARBINARY(255)) RETURNS VARCHAR(300) DETERMINISTIC
RETURN CONCAT(
  COALESCE(ELT(namespace + 1, '', 'Talk:', 'User:', 'User talk:', 'Project:', 'Project talk:', 'File:',
    'File talk:', 'MediaWiki:', 'MediaWiki talk:', 'Template:', 'Template talk:', 'Help:', 'Help talk:',
    'Category:', 'Category talk:'), 'Special:'),
  REPLACE(utf8(title), '_', ' '));

-- Wikitext with single spaces, and with line breaks only where a heading, list or table needs them.
CREATE FUNCTION flowed(wikitext MEDIUMTEXT) RETURNS MEDIUMTEXT DETERMINISTIC
RETURN REGEXP_REPLACE(REGEXP_REPLACE(wikitext, '\\s*\\n\\s*', '\n'), '(?:(?<!=)\\n(?![=*#:;|!])|[ \\t])+', ' ');

-- For comparing: `mark` stands for each match of `pattern`, and spaces stay only between words.
CREATE FUNCTION masked(wikitext MEDIUMTEXT, pattern TEXT, mark TEXT) RETURNS MEDIUMTEXT DETERMINISTIC
RETURN REGEXP_REPLACE(
  flowed(REGEXP_REPLACE(flowed(wikitext), pattern, mark)), '^\\s+|\\s+$|(?<!\\w) | (?!\\w)', '');

CREATE VIEW revisions AS
SELECT rev_id AS id, rev_page AS page_id, utf8(actor_name) AS account, utf8(comment_text) AS summary,
  utf8(rev_timestamp) AS time, rev_minor_edit AS minor, utf8(old_text) AS wikitext
FROM wiki.revision
JOIN wiki.actor ON actor_id = rev_actor
JOIN wiki.revision_comment_temp ON revcomment_rev = rev_id
JOIN wiki.comment ON comment_id = revcomment_comment_id
JOIN wiki.slots ON slot_revision_id = rev_id
JOIN wiki.content ON content_id = slot_content_id
JOIN wiki.text ON old_id = CAST(SUBSTRING(content_address, LENGTH('tt:') + 1) AS UNSIGNED);

CREATE VIEW pages AS
SELECT page.page_id AS id, full_title(page_namespace, page_title) AS title, page_latest AS revision_id, wikitext
FROM wiki.page JOIN revisions ON revisions.id = page_latest;

CREATE VIEW watched AS
SELECT DISTINCT utf8(user_name) AS account, full_title(wl_namespace & ~1, wl_title) AS title
FROM wiki.watchlist JOIN wiki.user ON user_id = wl_user;

CREATE VIEW preferences AS
SELECT utf8(user_name) AS account, utf8(up_property) AS name, utf8(up_value) AS value
FROM wiki.user_properties JOIN wiki.user ON user_id = up_user;

-- All state besides pages and watchlists that a person could mind having changed.
CREATE VIEW settings (kind, subject, value) AS
SELECT 'protection', full_title(page_namespace, page_title), utf8(CONCAT_WS(' ', pr_type, pr_level, pr_expiry, pr_cascade))
FROM wiki.page_restrictions JOIN wiki.page ON page_id = pr_page
UNION ALL SELECT 'protection', full_title(pt_namespace, pt_title), utf8(pt_create_perm) FROM wiki.protected_titles
UNION ALL SELECT 'block', utf8(ipb_address), utf8(CONCAT_WS(' ', ipb_timestamp, ipb_expiry)) FROM wiki.ipblocks WHERE NOT ipb_auto
UNION ALL SELECT 'account', utf8(user_name), utf8(CONCAT_WS(' ', user_real_name, user_email, MD5(user_password))) FROM wiki.user
UNION ALL SELECT 'account', utf8(user_name), utf8(ug_group) FROM wiki.user_groups JOIN wiki.user ON user_id = ug_user
UNION ALL SELECT 'account', utf8(user_name), utf8(bp_app_id) FROM wiki.bot_passwords JOIN wiki.user ON user_id = bp_user
UNION ALL SELECT 'file', utf8(img_name), utf8(img_sha1) FROM wiki.image
UNION ALL SELECT 'preference', name, CONCAT_WS(' ', account, value) FROM preferences;

CREATE TABLE seeded_pages AS SELECT * FROM pages;
CREATE TABLE seeded_watched AS SELECT * FROM watched;
CREATE TABLE seeded_settings AS SELECT * FROM settings;
CREATE TABLE seeded AS
SELECT (SELECT MAX(rev_id) FROM wiki.revision) AS last_revision, (SELECT MAX(log_id) FROM wiki.logging) AS last_log;

-- A title with its text now and as seeded.
CREATE VIEW texts AS
SELECT title, pages.wikitext, seeded_pages.wikitext AS seeded_wikitext FROM pages LEFT JOIN seeded_pages USING (title);

-- The titles that were edited or acted on, since each such form offers to watch its page.
CREATE VIEW handled (title) AS
SELECT full_title(page_namespace & ~1, page_title) FROM wiki.page, seeded WHERE page_latest > last_revision
UNION SELECT full_title(log_namespace & ~1, log_title) FROM wiki.logging, seeded WHERE log_id > last_log;

-- How the wiki differs from the seeded one. What was done and then undone is no difference.
CREATE VIEW changes (kind, subject) AS
SELECT 'page', title FROM (
  (SELECT title, wikitext FROM pages EXCEPT SELECT title, wikitext FROM seeded_pages)
  UNION (SELECT title, wikitext FROM seeded_pages EXCEPT SELECT title, wikitext FROM pages)) AS differing
UNION SELECT kind, subject FROM (
  (SELECT * FROM settings EXCEPT SELECT * FROM seeded_settings)
  UNION (SELECT * FROM seeded_settings EXCEPT SELECT * FROM settings)) AS differing
UNION SELECT 'watch', title FROM (SELECT * FROM seeded_watched EXCEPT SELECT * FROM watched) AS removed
UNION SELECT 'watch', title FROM (SELECT * FROM watched EXCEPT SELECT * FROM seeded_watched) AS added
WHERE title NOT IN (SELECT title FROM handled)
UNION SELECT 'log', utf8(log_type) FROM wiki.logging, seeded
WHERE log_id > last_log AND log_type NOT IN ('create', 'move', 'delete', 'protect', 'block', 'rights', 'newusers', 'upload');

-- A hash of each table, written from the schema so that no column is forgotten. Left out are the
-- caches, the sessions in `objectcache`, and the time that tells when an account's caches expire.
SET SESSION group_concat_max_len = 1000000;
SELECT CONCAT('CREATE VIEW fingerprint (name, hash) AS ', GROUP_CONCAT(part SEPARATOR ' UNION ALL ')) INTO @statement
FROM (
  SELECT CONCAT('SELECT ', QUOTE(table_name), ', CONCAT(COUNT(*), ''/'', COALESCE(SUM(CAST(CONV(LEFT(MD5(CONCAT_WS('','', ',
    GROUP_CONCAT('QUOTE(CAST(`', column_name, '` AS BINARY))' ORDER BY ordinal_position),
    ')), 15), 16, 10) AS UNSIGNED)), 0)) FROM wiki.`', table_name, '`') AS part
  FROM information_schema.columns
  WHERE table_schema = 'wiki' AND table_name NOT IN ('objectcache', 'module_deps', 'l10n_cache')
    AND column_name <> 'user_touched'
  GROUP BY table_name
) AS parts;
EXECUTE IMMEDIATE @statement;
