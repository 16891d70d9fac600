CREATE INDEX forum_posts_forum ON forum_posts (forum_id);
CREATE INDEX forum_posts_author ON forum_posts (author_id);
CREATE INDEX forum_posts_heat ON forum_posts (heat);
CREATE INDEX forum_posts_score ON forum_posts (ups - downs);
CREATE INDEX forum_posts_active ON forum_posts (active_at);
CREATE INDEX forum_posts_created ON forum_posts (created_at);
CREATE INDEX forum_comments_post ON forum_comments (post_id);
CREATE INDEX forum_comments_parent ON forum_comments (parent_id);
CREATE INDEX forum_comments_author ON forum_comments (author_id);
