CREATE TABLE replies (
    memory_id INTEGER PRIMARY KEY REFERENCES memories (id) ON DELETE CASCADE,
    model TEXT NOT NULL,
    prompt TEXT NOT NULL,
    finish TEXT NOT NULL,
    notice TEXT
);

CREATE TABLE recalls (
    reply_id INTEGER NOT NULL REFERENCES replies (memory_id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    PRIMARY KEY (reply_id, position)
) WITHOUT ROWID;
CREATE INDEX recalls_by_memory ON recalls (memory_id);
