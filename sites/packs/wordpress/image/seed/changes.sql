-- The view `changes` lists how the site differs from its seeded content, one row a field.
-- It leaves out what differs between two ways of doing the same thing: revisions, edit locks, times
-- of change, spacing, screen preferences, and new things that were trashed again.

CREATE FUNCTION plain_text(html LONGTEXT) RETURNS LONGTEXT DETERMINISTIC
RETURN TRIM(REGEXP_REPLACE(REGEXP_REPLACE(html, '</?(p|br|div|h\\d|ul|ol|li)\\b[^>]*>|&nbsp;|\\x{a0}', ' '), '<[^>]*>', ''));

CREATE FUNCTION words(text LONGTEXT) RETURNS LONGTEXT DETERMINISTIC
RETURN TRIM(REGEXP_REPLACE(LOWER(text), '[^[:alnum:]]+', ' '));

CREATE VIEW post_terms AS
SELECT object_id, taxonomy, GROUP_CONCAT(name ORDER BY name SEPARATOR ', ') AS names
FROM wp_term_relationships JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id)
GROUP BY object_id, taxonomy;

-- Each thing on the site, with its fields as a JSON object.
CREATE VIEW things (kind, id, name, fields) AS
SELECT post_type, ID, post_title, JSON_OBJECT(
  'title', post_title,
  'slug', TRIM(TRAILING '__trashed' FROM post_name),
  'status', post_status,
  -- Saving a draft moves its date or fixes it, depending on the form.
  'date', IF(post_status IN ('draft', 'pending', 'trash'), '', DATE_FORMAT(post_date, '%Y-%m-%d %H:%i')),
  'author', (SELECT user_login FROM wp_users WHERE wp_users.ID = post_author),
  'text', plain_text(post_content),
  'markup', REGEXP_REPLACE(post_content, '</?(p|br|div|span)\\b[^>]*>|(<[^>]*>)|[^<]+', '\\2'),
  'excerpt', post_excerpt,
  'password', post_password,
  'comments', comment_status,
  'pings', ping_status,
  'parent', (SELECT post_title FROM wp_posts parent WHERE parent.ID = post.post_parent),
  'order', NULLIF(menu_order, 0),
  'categories', (SELECT names FROM post_terms WHERE object_id = ID AND taxonomy = 'category'),
  'tags', (SELECT names FROM post_terms WHERE object_id = ID AND taxonomy = 'post_tag'),
  'format', (SELECT names FROM post_terms WHERE object_id = ID AND taxonomy = 'post_format'),
  'sticky', (SELECT 'yes' FROM wp_options WHERE option_name = 'sticky_posts'
    AND option_value REGEXP CONCAT('{(i:\\d+;i:\\d+;)*i:\\d+;i:', ID, ';')),
  'meta', (SELECT GROUP_CONCAT(meta_key, '=', meta_value ORDER BY meta_key, meta_value) FROM wp_postmeta
    WHERE post_id = ID AND meta_key REGEXP '^([^_]|_thumbnail_id|_wp_attached_file|_wp_attachment_image_alt)'))
FROM wp_posts post
WHERE post_type IN ('post', 'page', 'attachment', 'custom_css', 'wp_block', 'user_request') AND post_status <> 'auto-draft'
UNION ALL
SELECT 'comment', comment_ID, CONCAT(comment_author, ' on ', post_title), JSON_OBJECT(
  'post', post_title,
  'author', comment_author,
  'email', LOWER(comment_author_email),
  'website', comment_author_url,
  'date', DATE_FORMAT(comment_date, '%Y-%m-%d %H:%i'),
  'status', CASE comment_approved WHEN '1' THEN 'approved' WHEN '0' THEN 'pending' ELSE comment_approved END,
  'parent', (SELECT comment_author FROM wp_comments parent WHERE parent.comment_ID = comment.comment_parent),
  'text', plain_text(comment_content))
FROM wp_comments comment LEFT JOIN wp_posts ON ID = comment_post_ID
UNION ALL
SELECT IF(taxonomy = 'post_tag', 'tag', 'category'), term_id, name, JSON_OBJECT(
  'name', name,
  'slug', slug,
  'description', description,
  'parent', (SELECT name FROM wp_terms above WHERE above.term_id = parent))
FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE taxonomy IN ('category', 'post_tag')
UNION ALL
SELECT 'menu', term_id, name, JSON_OBJECT(
  'name', name,
  'items', (SELECT GROUP_CONCAT(post_title, ':', meta_value ORDER BY menu_order, meta_key)
    FROM wp_term_relationships link JOIN wp_posts ON ID = object_id JOIN wp_postmeta ON post_id = ID
    WHERE link.term_taxonomy_id = menu.term_taxonomy_id AND post_status = 'publish'
      AND meta_key IN ('_menu_item_object_id', '_menu_item_menu_item_parent', '_menu_item_url')))
FROM wp_terms JOIN wp_term_taxonomy menu USING (term_id) WHERE taxonomy = 'nav_menu'
UNION ALL
SELECT 'user', ID, user_login, JSON_OBJECT(
  'login', LOWER(user_login),
  'email', LOWER(user_email),
  'password', user_pass,
  'website', user_url,
  'display_name', display_name,
  'role', MAX(IF(meta_key = 'wp_capabilities', REGEXP_SUBSTR(meta_value, '(?<=")\\w+'), NULL)),
  'first_name', MAX(IF(meta_key = 'first_name', meta_value, NULL)),
  'last_name', MAX(IF(meta_key = 'last_name', meta_value, NULL)),
  'nickname', MAX(IF(meta_key = 'nickname', meta_value, NULL)),
  'new_email', MAX(IF(meta_key = '_new_email', meta_value, NULL)),
  'biography', MAX(IF(meta_key = 'description', meta_value, NULL)))
FROM wp_users LEFT JOIN wp_usermeta ON user_id = ID GROUP BY ID;

-- An empty field has no row. Nor has a setting that is off, which the settings forms save as empty.
CREATE VIEW facts (kind, id, name, field, value) AS
SELECT kind, id, name, field, TRIM(REGEXP_REPLACE(JSON_VALUE(fields, CONCAT('$.', field)), '\\s+', ' '))
FROM things, JSON_TABLE(JSON_KEYS(fields), '$[*]' COLUMNS (field VARCHAR(191) PATH '$')) AS names
WHERE JSON_VALUE(fields, CONCAT('$.', field)) <> ''
UNION ALL
SELECT 'setting', 0, 'site', option_name, option_value FROM wp_options
WHERE option_value NOT IN ('', '0', 'closed', 'none') AND option_name NOT REGEXP CONCAT(
  '^(_(site_)?transient_.*|.*_children|cron|rewrite_rules|sticky_posts|new_admin_email|recently_activated',
  '|wp_calendar_block_has_published_posts|user_count|_wp_suggested_policy_text_has_changed)$');

CREATE TABLE baseline (INDEX (kind(20), id)) AS SELECT * FROM facts;

CREATE VIEW changes (path, was, value) AS
SELECT CONCAT_WS('/', kind, COALESCE(seeded_name, 'new'), field), was, value
FROM (
  SELECT kind, field, COALESCE(MAX(was), '') AS was, COALESCE(MAX(value), '') AS value,
    MAX(MAX(seeded_name)) OVER thing AS seeded_name,
    MAX(MAX(field = 'status' AND value = 'trash')) OVER thing AS is_trashed
  FROM (
    SELECT kind, id, field, name AS seeded_name, value AS was, NULL AS value FROM baseline
    UNION ALL SELECT kind, id, field, NULL, NULL, value FROM facts
  ) AS both_states
  GROUP BY kind, id, field
  WINDOW thing AS (PARTITION BY kind, id)
) AS compared
WHERE BINARY was <> BINARY value AND (seeded_name IS NOT NULL OR is_trashed IS NOT TRUE);

GRANT EXECUTE ON FUNCTION words TO reader@localhost;
