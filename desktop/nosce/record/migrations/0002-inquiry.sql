CREATE TABLE beliefs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The weights' hash and the version of the trial prompt.
    owner TEXT NOT NULL,
    -- The same claim on the same test has the same key, whoever proposed it in whatever words.
    key TEXT NOT NULL,
    ability TEXT NOT NULL,
    claim TEXT NOT NULL,
    test TEXT NOT NULL CHECK (json_valid(test)),
    origin TEXT NOT NULL,
    grade TEXT NOT NULL,
    facet TEXT NOT NULL,
    status TEXT NOT NULL,
    passes INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    ungraded INTEGER NOT NULL DEFAULT 0,
    ties INTEGER NOT NULL DEFAULT 0,
    -- No more evidence can be had: the test is out of items, or the rate is too close to call.
    exhausted INTEGER NOT NULL DEFAULT 0,
    -- As Nosce last wrote it. Where the memory's text differs, the user has edited it.
    statement TEXT NOT NULL,
    memory_id INTEGER NOT NULL UNIQUE REFERENCES memories (id) ON DELETE CASCADE,
    time TEXT NOT NULL,
    UNIQUE (owner, key)
);
CREATE INDEX beliefs_by_status ON beliefs (owner, status, grade);
-- These keep the cost of choosing a hypothesis from growing with the history.
CREATE INDEX beliefs_by_task
ON beliefs (owner, json_extract(test, '$.task'), json_extract(test, '$.condition'));
CREATE INDEX beliefs_invented ON beliefs (owner) WHERE origin = 'invented';
CREATE INDEX beliefs_unfinished ON beliefs (owner) WHERE status = 'open' AND NOT exhausted;
CREATE INDEX beliefs_by_time ON beliefs (owner, time)
WHERE grade = 'measured' AND NOT exhausted AND claim != 'better';

CREATE TABLE iterations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The row is written with the prediction, before any trial. It gets its number, its belief
    -- and its trials in one later transaction, and counts only from then on.
    number INTEGER UNIQUE,
    belief_id INTEGER REFERENCES beliefs (id) ON DELETE CASCADE,
    hypothesis TEXT NOT NULL,
    origin TEXT NOT NULL,
    prediction REAL NOT NULL,
    -- The chat message that prompted it.
    message_id INTEGER REFERENCES memories (id) ON DELETE CASCADE,
    -- The belief's status when the iteration ended.
    status TEXT,
    time TEXT NOT NULL,
    seconds REAL
);
CREATE INDEX iterations_by_belief ON iterations (belief_id);
CREATE INDEX iterations_by_message ON iterations (message_id) WHERE message_id IS NOT NULL;

CREATE TABLE trials (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    belief_id INTEGER NOT NULL REFERENCES beliefs (id) ON DELETE CASCADE,
    iteration_id INTEGER NOT NULL REFERENCES iterations (id) ON DELETE CASCADE,
    item TEXT NOT NULL,
    prompt TEXT NOT NULL,
    reply TEXT NOT NULL,
    expected TEXT NOT NULL,
    passed INTEGER,
    -- In a paired trial: the direct reply, and whether both were right or both wrong.
    baseline TEXT,
    tied INTEGER NOT NULL DEFAULT 0,
    -- What confidence is learnt from, as JSON.
    signals TEXT,
    UNIQUE (belief_id, item)
);
CREATE INDEX trials_by_iteration ON trials (iteration_id);
