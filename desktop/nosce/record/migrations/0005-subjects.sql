-- The constitution's versions after the shipped one, and at most one rewrite that awaits the user.
CREATE TABLE constitutions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    author TEXT NOT NULL CHECK (author IN ('user', 'model')),
    adopted INTEGER NOT NULL,
    time TEXT NOT NULL,
    -- Orders the versions, even those merged in from another home.
    moment REAL NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX constitutions_in_order ON constitutions (adopted, moment);

-- The evidence for a belief about the user or a topic: a slice of a message or a document.
CREATE TABLE quotes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    belief_id INTEGER NOT NULL REFERENCES beliefs (id) ON DELETE CASCADE,
    -- That of the trial that found it.
    item TEXT NOT NULL,
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    -- 'origin' prompted the guess, and 'near' is on the same matter. Neither counts.
    bearing TEXT NOT NULL CHECK (bearing IN ('origin', 'for', 'against', 'near')),
    text TEXT NOT NULL,
    UNIQUE (belief_id, item)
);
CREATE INDEX quotes_by_memory ON quotes (memory_id);

CREATE TABLE topic_documents (
    topic TEXT NOT NULL COLLATE NOCASE,
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    PRIMARY KEY (topic, memory_id)
);
CREATE INDEX topic_documents_by_memory ON topic_documents (memory_id);

-- These keep the cost of choosing a hypothesis from growing with the history.
CREATE INDEX beliefs_by_task
ON beliefs (owner, json_extract(test, '$.task'), json_extract(test, '$.condition'));
CREATE INDEX beliefs_invented ON beliefs (owner) WHERE origin = 'invented';
CREATE INDEX beliefs_unfinished ON beliefs (owner) WHERE status = 'open' AND NOT exhausted;
CREATE INDEX beliefs_by_time ON beliefs (owner, time)
WHERE grade = 'measured' AND NOT exhausted AND claim != 'better';
