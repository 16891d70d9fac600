-- Turns the drafts' lists into rows, then indexes them.

INSERT INTO wiki_links SELECT d.id, value FROM wiki_drafts d, json_each(d.links);
CREATE INDEX wiki_links_by_target ON wiki_links (to_id);
UPDATE wiki_articles SET inbound = (SELECT count(*) FROM wiki_links WHERE to_id = id);

-- A name that could mean two articles leads to neither.
INSERT INTO wiki_redirects
SELECT value, d.id FROM wiki_drafts d, json_each('[' || replace(json_quote(d.redirects), '\n', '","') || ']')
WHERE value <> '' AND NOT EXISTS (SELECT 1 FROM wiki_articles WHERE title = value)
GROUP BY lower(value) HAVING count(*) = 1;

CREATE TABLE wiki_paths AS
SELECT d.id, '["' || replace(value, ' / ', '","') || '"]' AS path
FROM wiki_drafts d, json_each('[' || replace(json_quote(d.categories), '\n', '","') || ']') WHERE value <> '';

INSERT INTO wiki_categories
SELECT value, min(iif(key > 0, steps ->> (key - 1), NULL))
FROM (SELECT DISTINCT path AS steps FROM wiki_paths), json_each(steps) GROUP BY value;

INSERT INTO wiki_members SELECT id, path ->> '$[#-1]' FROM wiki_paths;
CREATE INDEX wiki_members_by_article ON wiki_members (article_id);
CREATE INDEX wiki_members_by_category ON wiki_members (category);
CREATE INDEX wiki_categories_by_parent ON wiki_categories (parent);

DROP TABLE wiki_paths;
DROP TABLE wiki_drafts;
