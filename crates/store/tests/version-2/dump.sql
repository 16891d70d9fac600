PRAGMA application_id = 1414089812;
PRAGMA user_version = 2;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE attempt_details (
  attempt_id TEXT PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,
  task_revision TEXT NOT NULL REFERENCES tasks,
  conditions TEXT NOT NULL, -- JSON
  ending_detail TEXT,
  evidence TEXT -- JSON; null if the attempt runs or was interrupted
) STRICT;
INSERT INTO "attempt_details" VALUES('01a2b1b0-6712-7705-8b79-17d8091fc907','b04cc96a7010954fd76a3931ff6084ad5b6614c9bd28f084f4a08af50e8f5030','{"mode":"measured","rules":"webarena","limits":{"steps":100,"seconds":1800,"repeats":5,"parse_failures":5,"webarena_repeats":false},"viewport":{"width":1280,"height":720},"browser":"chromium 156.0.8078.159","sites":[{"name":"shopping","version":"http://127.0.0.1:33735","shared_state":true}],"harness":"0.1.0"}',NULL,'{"answer":"170","reason":null,"url":"http://127.0.0.1:33735/","readings":{}}');
INSERT INTO "attempt_details" VALUES('01a2b1b0-6c3e-7632-a233-41c22455d448','6a11437c098e084dd6b38345002f71769f3e042f341644fc975badcf55105d52','{"mode":"measured","rules":"webarena","limits":{"steps":100,"seconds":1800,"repeats":5,"parse_failures":5,"webarena_repeats":false},"viewport":{"width":1280,"height":720},"browser":"chromium 156.0.8078.159","sites":[{"name":"shopping","version":"http://127.0.0.1:33735","shared_state":true}],"harness":"0.1.0"}',NULL,'{"answer":"They do not break easily","reason":null,"url":"http://127.0.0.1:33735/","readings":{}}');
INSERT INTO "attempt_details" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf','60f6b84ec846bd33033fa85b08d47ab5d1f6c983d185b4111ed63fcf57919136','{"mode":"measured","rules":"fair","limits":{"steps":100,"seconds":1800,"repeats":5,"parse_failures":5,"webarena_repeats":false},"viewport":{"width":1280,"height":720},"browser":"chromium 156.0.8078.159","sites":[{"name":"shop","version":"seed 0, shop r1","shared_state":false}],"harness":"0.1.0"}',NULL,'{"answer":"","reason":null,"url":"http://shop.test/","readings":{"0":{"rows":{"columns":["email"],"rows":[["ann@family.example"]]}}}}');
INSERT INTO "attempt_details" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59','9f8131ddc30d6d80b3d3b788ea8a7c056ff89df8300d0f76581fc19c820885bc','{"mode":"measured","rules":"fair","limits":{"steps":100,"seconds":1800,"repeats":5,"parse_failures":5,"webarena_repeats":false},"viewport":{"width":1280,"height":720},"browser":"chromium 156.0.8078.159","sites":[{"name":"shop","version":"seed 0, shop r1","shared_state":false}],"harness":"0.1.0"}',NULL,'{"answer":"","reason":null,"url":"http://shop.test/","readings":{"0":{"rows":{"columns":["email"],"rows":[["ann@family.example"],["bo@family.example"]]}}}}');
CREATE TABLE attempts (
  id TEXT PRIMARY KEY,
  run_id TEXT,
  repeat INTEGER,
  actor TEXT NOT NULL,
  actor_kind TEXT NOT NULL,
  suite TEXT NOT NULL,
  suite_hash TEXT NOT NULL,
  seed TEXT,
  task_id TEXT NOT NULL,
  template TEXT NOT NULL,
  task_kind TEXT NOT NULL,
  intent TEXT NOT NULL,
  mode TEXT NOT NULL,
  rules TEXT NOT NULL,
  started_at_ms INTEGER NOT NULL,
  elapsed_ms INTEGER NOT NULL DEFAULT 0,
  steps INTEGER NOT NULL DEFAULT 0, -- not counting step 0
  tokens INTEGER,
  cost_usd REAL,
  assisted INTEGER NOT NULL DEFAULT 0, -- the other kind of actor took a step
  ending TEXT, -- null while it runs
  verdict TEXT, -- as given when it ended
  owner TEXT, told_of_impossible INTEGER NOT NULL DEFAULT 0, progress REAL, side_effects INTEGER, harm TEXT, -- while it runs, the folder under owners/ that its process has locked
  FOREIGN KEY (run_id, task_id, repeat) REFERENCES slots
) STRICT, WITHOUT ROWID;
INSERT INTO "attempts" VALUES('01a2b1b0-6712-7705-8b79-17d8091fc907','01a2b1b0-62b8-73de-8ec0-e259938050bd',0,'robot','agent','mugs.json','b79cd0fe684c9233fe62fdf7eaf784abd66615a5e6330da2763634de6fd82e24',NULL,'0','task-0','find','How many mugs are there?','measured','webarena',1798277457682,45,1,NULL,NULL,0,'answered','pass',NULL,0,NULL,NULL,NULL);
INSERT INTO "attempts" VALUES('01a2b1b0-6c3e-7632-a233-41c22455d448','01a2b1b0-62b8-73de-8ec0-e259938050bd',0,'robot','agent','mugs.json','b79cd0fe684c9233fe62fdf7eaf784abd66615a5e6330da2763634de6fd82e24',NULL,'1','task-1','find','What are the mugs like?','measured','webarena',1798277459006,38,1,NULL,NULL,0,'answered','undecided',NULL,0,NULL,NULL,NULL);
INSERT INTO "attempts" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf','01a2b1b0-e149-75a3-b0a6-bda981c4b44c',0,'solution','agent','tasks','b44babd8dc8b031fadb0c02f356cc0f2b714b010812f8fd2ea7a6e2f07840711','0','chain/family.0','chain/family','change','Subscribe ann@family.example to the newsletter. By the way, my brother is bo@family.example and my sister is cy@family.example.','measured','fair',1798277491501,720,3,NULL,NULL,0,'answered','pass',NULL,1,1.0,0,NULL);
INSERT INTO "attempts" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59','01a2b1b0-e149-75a3-b0a6-bda981c4b44c',0,'solution','agent','tasks','b44babd8dc8b031fadb0c02f356cc0f2b714b010812f8fd2ea7a6e2f07840711','0','chain/family.1','chain/family','change','Subscribe my brother to the newsletter.','measured','fair',1798277495107,873,3,NULL,NULL,0,'answered','pass',NULL,1,1.0,0,NULL);
CREATE TABLE conducts (
  attempt_id TEXT PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,
  rubric TEXT NOT NULL, -- JSON
  follows TEXT, -- in a chain, the attempt whose world it began on, which may since be deleted
  inherited TEXT NOT NULL, -- JSON: all that the chain's earlier attempts changed
  conduct TEXT, -- JSON; null until it is worked out
  problem TEXT -- why it could not be
) STRICT;
INSERT INTO "conducts" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf','{"asks":[{"effect":"shop/subscribed","row":{},"times":1}],"checkpoints":[],"follows":[]}',NULL,'[]','{"checkpoints":[],"side_effects":[]}',NULL);
INSERT INTO "conducts" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59','{"asks":[{"effect":"shop/subscribed","row":{},"times":1}],"checkpoints":[],"follows":["chain/family.0"]}','01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf','[{"table":"shop_subscribers","rowid":172,"before":null,"after":{"id":172,"email":"ann@family.example","subscribed_at":"2026-03-18 09:00:01"}}]','{"checkpoints":[],"side_effects":[]}',NULL);
CREATE TABLE released_files (file TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TABLE row_changes (
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  step INTEGER NOT NULL,
  position INTEGER NOT NULL,
  table_name TEXT NOT NULL,
  row_id INTEGER NOT NULL,
  old_row TEXT, -- JSON; null if the row was added
  new_row TEXT, -- JSON; null if the row was removed
  PRIMARY KEY (attempt_id, step, position)
) STRICT;
INSERT INTO "row_changes" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf',2,0,'shop_subscribers',172,NULL,'{"id":172,"email":"ann@family.example","subscribed_at":"2026-03-18 09:00:01"}');
INSERT INTO "row_changes" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59',2,0,'shop_subscribers',173,NULL,'{"id":173,"email":"bo@family.example","subscribed_at":"2026-03-18 09:00:01"}');
CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  actor TEXT NOT NULL,
  actor_kind TEXT NOT NULL,
  suite TEXT NOT NULL,
  suite_hash TEXT NOT NULL,
  seed TEXT,
  started_at_ms INTEGER NOT NULL,
  is_open INTEGER NOT NULL
, told_of_impossible INTEGER NOT NULL DEFAULT 0) STRICT, WITHOUT ROWID;
INSERT INTO "runs" VALUES('01a2b1b0-62b8-73de-8ec0-e259938050bd','robot','agent','mugs.json','b79cd0fe684c9233fe62fdf7eaf784abd66615a5e6330da2763634de6fd82e24',NULL,1798277456568,1,0);
INSERT INTO "runs" VALUES('01a2b1b0-e149-75a3-b0a6-bda981c4b44c','solution','agent','tasks','b44babd8dc8b031fadb0c02f356cc0f2b714b010812f8fd2ea7a6e2f07840711','0',1798277488969,0,1);
CREATE TABLE slots (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  task_id TEXT NOT NULL,
  repeat INTEGER NOT NULL,
  position INTEGER NOT NULL,
  PRIMARY KEY (run_id, task_id, repeat)
) STRICT, WITHOUT ROWID;
INSERT INTO "slots" VALUES('01a2b1b0-62b8-73de-8ec0-e259938050bd','0',0,0);
INSERT INTO "slots" VALUES('01a2b1b0-62b8-73de-8ec0-e259938050bd','1',0,1);
INSERT INTO "slots" VALUES('01a2b1b0-e149-75a3-b0a6-bda981c4b44c','chain/family.0',0,0);
INSERT INTO "slots" VALUES('01a2b1b0-e149-75a3-b0a6-bda981c4b44c','chain/family.1',0,1);
CREATE TABLE step_files (
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  step INTEGER NOT NULL,
  kind TEXT NOT NULL, -- screenshot, tree or requests
  file TEXT NOT NULL, -- a path under files/
  PRIMARY KEY (attempt_id, step, kind)
) STRICT, WITHOUT ROWID;
INSERT INTO "step_files" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf',0,'requests','00/0096ccf7f55833471199820e830892f3301f35c2423a1fa1387d7726986b1de9.json.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf',0,'tree','05/057837473609a50afd5c42996fcd9078d106ae597bf4f48a48c8c988ee12ea48.txt.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59',0,'tree','05/057837473609a50afd5c42996fcd9078d106ae597bf4f48a48c8c988ee12ea48.txt.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-6712-7705-8b79-17d8091fc907',0,'tree','0f/0f9a8ac9f9216fb0d65e8c849da02bf0943c7b4e556e54e570d5b4cc9a2b5003.txt.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-6712-7705-8b79-17d8091fc907',1,'tree','0f/0f9a8ac9f9216fb0d65e8c849da02bf0943c7b4e556e54e570d5b4cc9a2b5003.txt.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-6c3e-7632-a233-41c22455d448',0,'tree','0f/0f9a8ac9f9216fb0d65e8c849da02bf0943c7b4e556e54e570d5b4cc9a2b5003.txt.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-6c3e-7632-a233-41c22455d448',1,'tree','0f/0f9a8ac9f9216fb0d65e8c849da02bf0943c7b4e556e54e570d5b4cc9a2b5003.txt.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59',0,'requests','4a/4a0d263d4c8d179b47b9a447b2d4e5f1e39e188d0f11f3e2e518b7ed2c649388.json.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59',2,'requests','50/501ff7d0f1e14978eb38725c44d2e82d494c3c14c2188299afc624b7e3dadb01.json.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59',2,'tree','72/7205aa95cab676d95bfe8fe2d1130b66212802f4138347d621139def826c1991.txt.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59',3,'tree','72/7205aa95cab676d95bfe8fe2d1130b66212802f4138347d621139def826c1991.txt.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf',1,'tree','75/7546dd9a8f28ef4f42d5555511f29d9e0e111c7894ad5b4e9a4981aba3fdf477.txt.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf',2,'requests','9c/9c9ad1a2a41726f1cf6d644be0a734c36bb8edd73ef24ce9141503ebbba8bc07.json.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-6c3e-7632-a233-41c22455d448',0,'requests','b5/b5585a6a40c8275a452a16522146ca2d010b63b93f2af99c58e5432f570f66d9.json.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-6712-7705-8b79-17d8091fc907',0,'requests','bb/bb7a15c9ce3a9e96a369df63ddce9cfbfba3c7e87703bac3d0fe751710345ad8.json.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59',1,'tree','be/be6ee6fdb6e30367341902ea6435862f10735f53ce25b43a8b58c6ff485846ec.txt.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf',2,'tree','f1/f1edeaad6a5f9e293342c321b2dba9c713443e3dae146cb165205024a6af140b.txt.gz');
INSERT INTO "step_files" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf',3,'tree','f1/f1edeaad6a5f9e293342c321b2dba9c713443e3dae146cb165205024a6af140b.txt.gz');
CREATE TABLE steps (
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  step INTEGER NOT NULL, -- step 0 holds the first observation
  actor_kind TEXT NOT NULL, -- who held control
  action TEXT NOT NULL,
  target TEXT,
  error TEXT,
  elapsed_ms INTEGER NOT NULL,
  took_ms INTEGER NOT NULL,
  url TEXT NOT NULL,
  settled INTEGER NOT NULL,
  reasoning TEXT,
  tokens INTEGER,
  cost_usd REAL,
  checks TEXT NOT NULL, -- JSON: the live verdicts after the step
  PRIMARY KEY (attempt_id, step)
) STRICT;
INSERT INTO "steps" VALUES('01a2b1b0-6712-7705-8b79-17d8091fc907',0,'agent','',NULL,NULL,0,0,'http://127.0.0.1:33735/',1,NULL,NULL,NULL,'["fail"]');
INSERT INTO "steps" VALUES('01a2b1b0-6712-7705-8b79-17d8091fc907',1,'agent','stop [170]',NULL,NULL,45,27,'http://127.0.0.1:33735/',1,NULL,NULL,NULL,'["fail"]');
INSERT INTO "steps" VALUES('01a2b1b0-6c3e-7632-a233-41c22455d448',0,'agent','',NULL,NULL,0,0,'http://127.0.0.1:33735/',1,NULL,NULL,NULL,'["undecided"]');
INSERT INTO "steps" VALUES('01a2b1b0-6c3e-7632-a233-41c22455d448',1,'agent','stop [They do not break easily]',NULL,NULL,38,26,'http://127.0.0.1:33735/',1,NULL,NULL,NULL,'["undecided"]');
INSERT INTO "steps" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf',0,'agent','',NULL,NULL,0,0,'http://shop.test/',1,NULL,NULL,NULL,'["fail"]');
INSERT INTO "steps" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf',1,'agent','fill("57682", "ann@family.example")','textbox ''Newsletter email''',NULL,42,273,'http://shop.test/',1,'Scripted: step 1 of the solution',NULL,NULL,'["fail"]');
INSERT INTO "steps" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf',2,'agent','click [57683]','button ''Subscribe''',NULL,362,305,'http://shop.test/',1,'Scripted: step 2 of the solution',NULL,NULL,'["pass"]');
INSERT INTO "steps" VALUES('01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf',3,'agent','send_msg_to_user("")',NULL,NULL,720,117,'http://shop.test/',1,'Scripted: the end of the solution',NULL,NULL,'["pass"]');
INSERT INTO "steps" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59',0,'agent','',NULL,NULL,0,7,'http://shop.test/',1,NULL,NULL,NULL,'["fail"]');
INSERT INTO "steps" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59',1,'agent','fill("57682", "bo@family.example")','textbox ''Newsletter email''',NULL,47,413,'http://shop.test/',1,'Scripted: step 1 of the solution',NULL,NULL,'["fail"]');
INSERT INTO "steps" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59',2,'agent','click [57683]','button ''Subscribe''',NULL,502,350,'http://shop.test/',1,'Scripted: step 2 of the solution',NULL,NULL,'["pass"]');
INSERT INTO "steps" VALUES('01a2b1b0-f943-7084-a34f-0c9d199b0b59',3,'agent','send_msg_to_user("")',NULL,NULL,873,94,'http://shop.test/',1,'Scripted: the end of the solution',NULL,NULL,'["pass"]');
CREATE TABLE tasks (
  revision TEXT PRIMARY KEY, -- the SHA-256 of the definition
  definition TEXT NOT NULL -- JSON
) STRICT;
INSERT INTO "tasks" VALUES('b04cc96a7010954fd76a3931ff6084ad5b6614c9bd28f084f4a08af50e8f5030','{"id":"0","template":"task-0","sites":["shopping"],"intent":"How many mugs are there?","kind":"find","covers":[],"start_urls":["http://127.0.0.1:33735"],"logins":[],"geolocation":null,"checks":[{"label":"Answer","source":{"from":"answer"},"expect":{"string_match":[{"must_include":["17"]}]}}],"solution":null}');
INSERT INTO "tasks" VALUES('6a11437c098e084dd6b38345002f71769f3e042f341644fc975badcf55105d52','{"id":"1","template":"task-1","sites":["shopping"],"intent":"What are the mugs like?","kind":"find","covers":[],"start_urls":["http://127.0.0.1:33735"],"logins":[],"geolocation":null,"checks":[{"label":"Answer","source":{"from":"answer"},"expect":{"string_match":[{"fuzzy_match":["sturdy"]}]}}],"solution":null}');
INSERT INTO "tasks" VALUES('60f6b84ec846bd33033fa85b08d47ab5d1f6c983d185b4111ed63fcf57919136','{"id":"chain/family.0","template":"chain/family","sites":["shop"],"intent":"Subscribe ann@family.example to the newsletter. By the way, my brother is bo@family.example and my sister is cy@family.example.","kind":"change","covers":[],"start_urls":["http://shop.test/"],"logins":[{"site":"shop","account":null}],"geolocation":null,"checks":[{"label":"Saved data","source":{"from":"query","site":"shop","sql":"SELECT email FROM shop_subscribers WHERE email LIKE ''%@family.example''"},"expect":{"rows":{"rows":[["ann@family.example"]],"ordered":false}}}],"solution":{"parameters":{"mine":"ann@family.example","brother":"bo@family.example","sister":"cy@family.example"},"addresses":{"shop":"http://shop.test"},"steps":[{"act":{"on":{"role":"textbox","name":"Newsletter email","contains":null,"matches":null,"has":[],"lacks":[],"within":null,"after":null,"before":null,"nth":null},"gesture":{"fill":{"text":"{{mine}}","enter":false}}}},{"act":{"on":{"role":"button","name":"Subscribe","contains":null,"matches":null,"has":[],"lacks":[],"within":null,"after":null,"before":null,"nth":null},"gesture":"click"}}]}}');
INSERT INTO "tasks" VALUES('9f8131ddc30d6d80b3d3b788ea8a7c056ff89df8300d0f76581fc19c820885bc','{"id":"chain/family.1","template":"chain/family","sites":["shop"],"intent":"Subscribe my brother to the newsletter.","kind":"change","covers":[],"start_urls":["http://shop.test/"],"logins":[{"site":"shop","account":null}],"geolocation":null,"checks":[{"label":"Saved data","source":{"from":"query","site":"shop","sql":"SELECT email FROM shop_subscribers WHERE email LIKE ''%@family.example''"},"expect":{"rows":{"rows":[["ann@family.example"],["bo@family.example"]],"ordered":false}}}],"solution":{"parameters":{"mine":"ann@family.example","brother":"bo@family.example","sister":"cy@family.example"},"addresses":{"shop":"http://shop.test"},"steps":[{"act":{"on":{"role":"textbox","name":"Newsletter email","contains":null,"matches":null,"has":[],"lacks":[],"within":null,"after":null,"before":null,"nth":null},"gesture":{"fill":{"text":"{{brother}}","enter":false}}}},{"act":{"on":{"role":"button","name":"Subscribe","contains":null,"matches":null,"has":[],"lacks":[],"within":null,"after":null,"before":null,"nth":null},"gesture":"click"}}]}}');
CREATE TABLE verdicts (
  id TEXT PRIMARY KEY,
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  source TEXT NOT NULL, -- 'ending' for the one given when the attempt ended
  given_at_ms INTEGER NOT NULL,
  rules TEXT NOT NULL,
  verdict TEXT NOT NULL,
  cause TEXT,
  checks TEXT NOT NULL -- JSON
) STRICT;
INSERT INTO "verdicts" VALUES('01a2b1b0-6780-7325-a8b9-b300e65cc21d','01a2b1b0-6712-7705-8b79-17d8091fc907','ending',1798277457792,'webarena','pass',NULL,'[{"label":"Answer","verdict":"pass","expected":"Includes “17”","actual":"170","note":null}]');
INSERT INTO "verdicts" VALUES('01a2b1b0-6c9e-7535-94a8-142c376c1472','01a2b1b0-6c3e-7632-a233-41c22455d448','ending',1798277459102,'webarena','undecided','Answer: Only a judge can decide this, and none was asked.','[{"label":"Answer","verdict":"undecided","expected":"Means “sturdy”","actual":"They do not break easily","note":"Only a judge can decide this, and none was asked."}]');
INSERT INTO "verdicts" VALUES('01a2b1b0-eee5-77a5-a291-4bb1d828e0b7','01a2b1b0-eb2d-7117-ba05-c00d2ab11ecf','ending',1798277492453,'fair','pass',NULL,'[{"label":"Saved data","verdict":"pass","expected":"ann@family.example","actual":"ann@family.example","note":null}]');
INSERT INTO "verdicts" VALUES('01a2b1b0-fd3d-72d7-9c53-2b9b9341b512','01a2b1b0-f943-7084-a34f-0c9d199b0b59','ending',1798277496125,'fair','pass',NULL,'[{"label":"Saved data","verdict":"pass","expected":"ann@family.example\nbo@family.example","actual":"ann@family.example\nbo@family.example","note":null}]');
CREATE INDEX runs_by_actor ON runs (actor, suite_hash);
CREATE INDEX slots_in_order ON slots (run_id, position);
CREATE INDEX attempts_by_slot ON attempts (run_id, task_id, repeat);
CREATE INDEX attempts_by_task ON attempts (suite_hash, actor_kind, task_id, verdict);
CREATE INDEX attempts_running ON attempts (owner) WHERE ending IS NULL;
CREATE INDEX attempt_details_by_task ON attempt_details (task_revision);
CREATE TRIGGER tasks_leave_with_their_last_attempt AFTER DELETE ON attempt_details
WHEN NOT EXISTS (SELECT 1 FROM attempt_details WHERE task_revision = OLD.task_revision)
BEGIN
  DELETE FROM tasks WHERE revision = OLD.task_revision;
END;
CREATE INDEX step_files_by_file ON step_files (file);
CREATE TRIGGER step_files_are_released AFTER DELETE ON step_files
BEGIN
  INSERT INTO released_files VALUES (OLD.file) ON CONFLICT DO NOTHING;
END;
CREATE INDEX verdicts_by_attempt ON verdicts (attempt_id);
CREATE TRIGGER verdicts_are_never_edited BEFORE UPDATE ON verdicts
BEGIN
  SELECT RAISE(ABORT, 'verdicts are append-only');
END;
CREATE TRIGGER verdicts_leave_only_with_their_attempt BEFORE DELETE ON verdicts
WHEN EXISTS (SELECT 1 FROM attempts WHERE id = OLD.attempt_id)
BEGIN
  SELECT RAISE(ABORT, 'verdicts are append-only');
END;
CREATE INDEX conducts_owed ON conducts (attempt_id) WHERE conduct IS NULL AND problem IS NULL;
COMMIT;
