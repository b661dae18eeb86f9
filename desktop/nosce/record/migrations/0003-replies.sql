CREATE TABLE replies (
    memory_id INTEGER PRIMARY KEY REFERENCES memories (id) ON DELETE CASCADE,
    question_id INTEGER REFERENCES memories (id) ON DELETE SET NULL,
    model TEXT NOT NULL,
    -- As for beliefs: the weights that a mark on this reply is evidence about.
    owner TEXT NOT NULL,
    prompt TEXT NOT NULL,
    finish TEXT NOT NULL,
    strategy TEXT NOT NULL,
    source TEXT NOT NULL,
    -- Shown folded, and never recalled.
    reasoning TEXT,
    notice TEXT,
    warning TEXT,
    offer TEXT,
    -- The badge, as it was when the reply was given.
    confidence REAL,
    claim TEXT,
    reason TEXT,
    provisional INTEGER,
    -- What the confidence was computed from, as JSON, and the user's verdict on the reply.
    signals TEXT,
    marked INTEGER
);
CREATE INDEX replies_by_question ON replies (question_id);
CREATE INDEX replies_marked ON replies (owner) WHERE marked IS NOT NULL;

CREATE TABLE recalls (
    reply_id INTEGER NOT NULL REFERENCES replies (memory_id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    -- The reply repeats it, and so shows it as its source.
    drawn_on INTEGER NOT NULL,
    PRIMARY KEY (reply_id, position)
) WITHOUT ROWID;
CREATE INDEX recalls_by_memory ON recalls (memory_id);

-- In prompts, the summary stands for its chat's messages up to and including the last one.
CREATE TABLE summaries (
    memory_id INTEGER PRIMARY KEY REFERENCES memories (id) ON DELETE CASCADE,
    last_message_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE
);
CREATE INDEX summaries_by_message ON summaries (last_message_id);

-- What chat has asked the loop to test next: an exact tool, or a reply that the user corrected.
CREATE TABLE agenda (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    question_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    message_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    -- For a tool: the skill that it would stand in for, and the size of the problem.
    skill TEXT,
    size INTEGER,
    done INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX agenda_by_question ON agenda (question_id);
CREATE INDEX agenda_by_message ON agenda (message_id);

-- "Who are you?", as the bare model answered it and as it did with its beliefs, unchecked.
CREATE TABLE looks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    iteration INTEGER NOT NULL,
    bare TEXT NOT NULL,
    -- The answer may repeat what the user has told it, so it is a memory, which can be erased.
    memory_id INTEGER NOT NULL UNIQUE REFERENCES memories (id) ON DELETE CASCADE
);
