PRAGMA application_id = 1414089812;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  actor TEXT NOT NULL,
  actor_kind TEXT NOT NULL,
  suite TEXT NOT NULL,
  suite_hash TEXT NOT NULL,
  seed TEXT,
  started_at_ms INTEGER NOT NULL,
  is_open INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO runs VALUES('01a2abdf-d8a5-7227-af22-ec2e84c895ec','robot','agent','builtin','abc','18446744073709551615',1798179903653,1);
CREATE TABLE slots (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  task_id TEXT NOT NULL,
  repeat INTEGER NOT NULL,
  position INTEGER NOT NULL,
  PRIMARY KEY (run_id, task_id, repeat)
) STRICT, WITHOUT ROWID;
INSERT INTO slots VALUES('01a2abdf-d8a5-7227-af22-ec2e84c895ec','mugs',0,0);
INSERT INTO slots VALUES('01a2abdf-d8a5-7227-af22-ec2e84c895ec','mugs',1,1);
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
  owner TEXT, -- while it runs, the folder under owners/ that its process has locked
  FOREIGN KEY (run_id, task_id, repeat) REFERENCES slots
) STRICT, WITHOUT ROWID;
INSERT INTO attempts VALUES('01a2abdf-d8a6-75ed-8eee-5e1945fe1e20','01a2abdf-d8a5-7227-af22-ec2e84c895ec',0,'robot','agent','builtin','abc','18446744073709551615','mugs','count','find','Count the mugs.','measured','fair',1800000000000,9000,1,200,0.5,0,'answered','pass',NULL);
INSERT INTO attempts VALUES('01a2abdf-d8af-70f6-871e-ae191d3d70cd','01a2abdf-d8a5-7227-af22-ec2e84c895ec',1,'robot','agent','builtin','abc','18446744073709551615','mugs','count','find','Count the mugs.','measured','fair',1800000000000,40,0,100,0.25,0,NULL,NULL,'01a2abdf-d8a3-774e-a9d3-2c6ced068ffc');
CREATE TABLE tasks (
  revision TEXT PRIMARY KEY, -- the SHA-256 of the definition
  definition TEXT NOT NULL -- JSON
) STRICT;
INSERT INTO tasks VALUES('aabd83e5d9b227c95f6dfb69f3313fb9a88cd8cafb11838183b50cfe954f3e58','{"id":"mugs","template":"count","sites":["shop"],"intent":"Count the mugs.","kind":"find","covers":[12],"start_urls":["http://shop.test/"],"logins":[{"site":"shop","account":null}],"geolocation":null,"checks":[{"label":"Answer","source":{"from":"answer"},"expect":{"exact_match":"7"}}],"solution":null}');
INSERT INTO tasks VALUES('2f83c67eede8a4aa26bc241716c5f6a630d57aa6660fff88c375553f7a2813c4','{"id":"mugs","template":"count","sites":["shop"],"intent":"Count the mugs.","kind":"find","covers":[12],"start_urls":["http://shop.test/"],"logins":[{"site":"shop","account":"ada"}],"geolocation":{"latitude":1.5,"longitude":2.5},"checks":[{"label":"Check 0","source":{"from":"answer"},"expect":{"string_match":[{"exact_match":"7"},{"must_include":["7"]},{"fuzzy_match":["7"]},{"unachievable":{"reason":"No."}}]}},{"label":"Check 1","source":{"from":"url"},"expect":{"url_match":"http://shop.test/"}},{"label":"Check 2","source":{"from":"url"},"expect":{"address":{"urls":["http://shop.test/"],"ignore":["*"],"forbid":["page"]}}},{"label":"Check 3","source":{"from":"answer"},"expect":{"impossible":{"reason":"No."}}},{"label":"Check 4","source":{"from":"query","site":"shop","sql":"SELECT 7"},"expect":{"rows":{"rows":[[7]],"ordered":true}}},{"label":"Check 5","source":{"from":"page","page":"last","prepare":["1"],"locator":"document"},"expect":{"must_include":["7"]}},{"label":"Check 6","source":{"from":"page","page":{"url":"http://shop.test/"},"prepare":["1"],"locator":{"script":"document.title"}},"expect":{"text":{"equals":"7","contains":["7"],"lacks":["8"]}}},{"label":"Check 7","source":{"from":"answer"},"expect":{"answer":{"kind":"text","shape":"one","values":["a"],"also":["b"],"rivals":["c"]}}},{"label":"Check 8","source":{"from":"answer"},"expect":{"answer":{"kind":"number","shape":"set","values":["7"],"tolerance":"0.5"}}},{"label":"Check 9","source":{"from":"answer"},"expect":{"answer":{"kind":"money","shape":"list","values":["7"]}}},{"label":"Check 10","source":{"from":"answer"},"expect":{"answer":{"kind":"date","values":["2024-03-09"]}}},{"label":"Check 11","source":{"from":"answer"},"expect":{"answer":{"kind":"yes_no","values":["yes"]}}},{"label":"Check 12","source":{"from":"page","page":{"helper":{"reddit_post_url":{"url":"__last_url__"}}},"prepare":["1"],"locator":"document"},"expect":{"exact_match":"7"}},{"label":"Check 13","source":{"from":"page","page":{"helper":"shopping_latest_order_url"},"prepare":["1"],"locator":"document"},"expect":{"exact_match":"7"}},{"label":"Check 14","source":{"from":"page","page":"last","prepare":["1"],"locator":{"helper":{"shopping_latest_review_author":{"sku":"A"}}}},"expect":{"exact_match":"7"}},{"label":"Check 15","source":{"from":"page","page":"last","prepare":["1"],"locator":{"helper":{"shopping_latest_review_rating":{"sku":"A"}}}},"expect":{"exact_match":"7"}},{"label":"Check 16","source":{"from":"page","page":"last","prepare":["1"],"locator":{"helper":{"gitlab_member_role":{"account":"a"}}}},"expect":{"exact_match":"7"}}],"solution":{"parameters":{"n":7},"addresses":{"shop":"http://shop.test"},"steps":[{"act":{"on":{"role":"link","name":"a","contains":"a","matches":"a","has":["a"],"lacks":["b"],"within":{"role":"link"},"after":{"role":"link"},"before":{"role":"link"},"nth":-1},"gesture":"click"}},{"act":{"on":{"role":"link"},"gesture":"hover"}},{"act":{"on":{"role":"link"},"gesture":"check"}},{"act":{"on":{"role":"link"},"gesture":"uncheck"}},{"act":{"on":{"role":"link"},"gesture":{"fill":{"text":"a","enter":true}}}},{"act":{"on":{"role":"link"},"gesture":{"type":{"text":"a","enter":false}}}},{"act":{"on":{"role":"link"},"gesture":{"select":["a"]}}},{"act":{"on":{"role":"link"},"gesture":{"press":"Tab"}}},{"act":{"on":{"role":"link"},"gesture":{"upload":"a.txt"}}},{"press":"Tab"},{"goto":{"site":"shop","path":"/"}},{"browser":"back"},{"browser":"forward"},{"browser":"new_tab"},{"browser":"close_tab"},{"browser":"scroll_down"},{"browser":"scroll_up"},{"focus_tab":"0"},{"dialog":{"accept":true,"text":"a"}},{"wait":{"ms":1}},{"read":{"from":"page","regex":".","variable":"v","append":true}},{"read":{"from":"tree","regex":".","variable":"v","append":true}},{"read":{"from":"url","regex":".","variable":"v","append":true}},{"read":{"from":"tabs","regex":".","variable":"v","append":true}},{"read":{"from":{"nodes":{"selector":{"role":"link"},"property":"value"}},"regex":".","variable":"v","append":true}},{"set":{"variable":"v","expression":"1"}},{"if":{"condition":{"expression":"v"},"then":[],"otherwise":[]}},{"while":{"condition":{"present":{"role":"link"}},"body":[{"break":{"expression":"v"}}]}},{"for":{"variable":"i","list":"v","body":[]}},{"pages":{"next":{"role":"link"},"body":[]}},{"expect":{"expression":"v"}},{"answer":"7"},{"impossible":"No."}]}}');
CREATE TABLE attempt_details (
  attempt_id TEXT PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,
  task_revision TEXT NOT NULL REFERENCES tasks,
  conditions TEXT NOT NULL, -- JSON
  ending_detail TEXT,
  evidence TEXT -- JSON; null if the attempt runs or was interrupted
) STRICT;
INSERT INTO attempt_details VALUES('01a2abdf-d8a6-75ed-8eee-5e1945fe1e20','aabd83e5d9b227c95f6dfb69f3313fb9a88cd8cafb11838183b50cfe954f3e58','{"mode":"measured","rules":"fair","limits":{"steps":30,"seconds":null,"repeats":null,"parse_failures":null,"webarena_repeats":false},"viewport":{"width":1280,"height":720},"browser":"chromium 140","sites":[{"name":"shop","version":"seed 0, shop r1","shared_state":false}],"harness":"0.1.0"}','That was all.','{"answer":"seven","reason":null,"url":null,"readings":{"0":{"rows":{"columns":["n"],"rows":[[7]]}}}}');
INSERT INTO attempt_details VALUES('01a2abdf-d8af-70f6-871e-ae191d3d70cd','2f83c67eede8a4aa26bc241716c5f6a630d57aa6660fff88c375553f7a2813c4','{"mode":"measured","rules":"fair","limits":{"steps":30,"seconds":null,"repeats":null,"parse_failures":null,"webarena_repeats":false},"viewport":{"width":1280,"height":720},"browser":"chromium 140","sites":[{"name":"shop","version":"seed 0, shop r1","shared_state":false}],"harness":"0.1.0"}',NULL,NULL);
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
INSERT INTO steps VALUES('01a2abdf-d8a6-75ed-8eee-5e1945fe1e20',0,'agent','type [7] [café ''); --] [0]','searchbox ''Search''','covered',0,40,'http://shop.test/',1,'Look first.',100,0.25,'["fail"]');
INSERT INTO steps VALUES('01a2abdf-d8a6-75ed-8eee-5e1945fe1e20',1,'agent','type [7] [café ''); --] [0]','searchbox ''Search''','covered',1000,40,'http://shop.test/',1,'Look first.',100,0.25,'["fail"]');
INSERT INTO steps VALUES('01a2abdf-d8af-70f6-871e-ae191d3d70cd',0,'agent','type [7] [café ''); --] [0]','searchbox ''Search''','covered',0,40,'http://shop.test/',1,'Look first.',100,0.25,'["fail"]');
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
INSERT INTO row_changes VALUES('01a2abdf-d8a6-75ed-8eee-5e1945fe1e20',0,0,'shop_cart',0,NULL,'{"qty":2}');
INSERT INTO row_changes VALUES('01a2abdf-d8af-70f6-871e-ae191d3d70cd',0,0,'shop_cart',0,NULL,'{"qty":2}');
CREATE TABLE step_files (
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  step INTEGER NOT NULL,
  kind TEXT NOT NULL, -- screenshot, tree or requests
  file TEXT NOT NULL, -- a path under files/
  PRIMARY KEY (attempt_id, step, kind)
) STRICT, WITHOUT ROWID;
INSERT INTO step_files VALUES('01a2abdf-d8a6-75ed-8eee-5e1945fe1e20',0,'requests','12/12221809795d2e4e549dc768fa0324b8508d12b6ec9d4dc9d4ea032bb3c31982.json.gz');
INSERT INTO step_files VALUES('01a2abdf-d8af-70f6-871e-ae191d3d70cd',0,'requests','12/12221809795d2e4e549dc768fa0324b8508d12b6ec9d4dc9d4ea032bb3c31982.json.gz');
INSERT INTO step_files VALUES('01a2abdf-d8a6-75ed-8eee-5e1945fe1e20',0,'screenshot','b6/b6864edf273b0d661bfc9b47fff2a0f5e2e9e6d7bb76c8e0fa871eb76b14b23d.png');
INSERT INTO step_files VALUES('01a2abdf-d8af-70f6-871e-ae191d3d70cd',0,'screenshot','b6/b6864edf273b0d661bfc9b47fff2a0f5e2e9e6d7bb76c8e0fa871eb76b14b23d.png');
INSERT INTO step_files VALUES('01a2abdf-d8a6-75ed-8eee-5e1945fe1e20',0,'tree','d3/d36b60536fd50cc8abc0bbcc02823e04effef8c4557b7226cdbb5ca5ae49b28e.txt.gz');
INSERT INTO step_files VALUES('01a2abdf-d8af-70f6-871e-ae191d3d70cd',0,'tree','d3/d36b60536fd50cc8abc0bbcc02823e04effef8c4557b7226cdbb5ca5ae49b28e.txt.gz');
CREATE TABLE released_files (file TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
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
INSERT INTO verdicts VALUES('01a2abdf-d8ae-7604-9846-5e1f8d4b502e','01a2abdf-d8a6-75ed-8eee-5e1945fe1e20','ending',1798179903662,'fair','pass',NULL,'[{"label":"Answer","verdict":"pass","expected":"7","actual":"seven","note":null}]');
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
COMMIT;
