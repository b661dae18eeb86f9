-- Memories, and what recall needs to find them.

CREATE TABLE chats (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT UNIQUE,
    title TEXT,
    time TEXT,
    source TEXT,
    source_id TEXT,
    recallable INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX chats_by_source ON chats (source, source_id);

-- A chat message is a memory, so editing or forgetting one changes the chat's history too.
CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    time TEXT NOT NULL,
    moment REAL NOT NULL,  -- `time` in Unix seconds: times with different offsets do not sort as text
    chat_id INTEGER REFERENCES chats (id),
    role TEXT,
    speaker TEXT,
    source TEXT NOT NULL,
    source_id TEXT,
    pinned INTEGER NOT NULL DEFAULT 0,
    forgotten INTEGER NOT NULL DEFAULT 0,
    forgotten_with INTEGER REFERENCES memories (id) ON DELETE SET NULL,  -- restored along with that one
    fingerprint BLOB,  -- the same for two wordings of one statement; NULL for kinds that may repeat
    text TEXT NOT NULL  -- last, so that reading the other columns never walks through a long text
);
CREATE INDEX memories_by_moment ON memories (forgotten, moment);
CREATE INDEX memories_by_kind ON memories (kind, forgotten, moment);
CREATE INDEX memories_by_chat ON memories (chat_id, forgotten) WHERE chat_id IS NOT NULL;
CREATE INDEX memories_by_source ON memories (source, source_id);
CREATE INDEX memories_pinned ON memories (forgotten, moment) WHERE pinned;
CREATE INDEX memories_by_fingerprint ON memories (fingerprint) WHERE fingerprint IS NOT NULL;
CREATE INDEX memories_by_companion ON memories (forgotten_with) WHERE forgotten_with IS NOT NULL;
CREATE INDEX forgotten_by_length ON memories (length(text)) WHERE forgotten;

-- What a memory said before an edit; `time` is when that wording was replaced.
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY,
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    time TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX revisions_by_memory ON revisions (memory_id);

-- The memory was written with the origin in view.
CREATE TABLE derivations (
    origin_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    PRIMARY KEY (origin_id, memory_id)
) WITHOUT ROWID;
CREATE INDEX derivations_by_memory ON derivations (memory_id);

-- The unit of recall. Rows are never updated and ids never reused: an edit replaces them.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    text TEXT,  -- NULL when the passage is the whole memory
    terms TEXT NOT NULL  -- the passage as the keyword indexes read it
);
CREATE INDEX passages_by_memory ON passages (memory_id);

CREATE VIEW recallable_passages AS
SELECT passages.id, memory_id, kind, coalesce(passages.text, memories.text) AS text
FROM passages
JOIN memories ON memories.id = memory_id
LEFT JOIN chats ON chats.id = chat_id
WHERE NOT forgotten AND coalesce(recallable, 1);

-- `keywords` is stemmed. `spellings` is not, since a half-typed "runni" is no prefix of "run".
CREATE VIRTUAL TABLE keywords USING fts5 (
    terms, content = passages, content_rowid = id,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
);
CREATE VIRTUAL TABLE spellings USING fts5 (
    terms, content = passages, content_rowid = id, columnsize = 0,
    tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M*'"
);

-- Only recallable passages have one. `vector` is a unit vector of little-endian float16.
CREATE TABLE embeddings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    passage_id INTEGER NOT NULL UNIQUE REFERENCES passages (id) ON DELETE CASCADE,
    encoder TEXT NOT NULL,
    vector BLOB NOT NULL
);

-- Another encoder's vectors, which replace the ones above when every passage has one.
CREATE TABLE next_embeddings (
    passage_id INTEGER PRIMARY KEY REFERENCES passages (id) ON DELETE CASCADE,
    encoder TEXT NOT NULL,
    vector BLOB NOT NULL
);

-- Two queues, filled by the triggers below, make catching up cost only what has changed.
CREATE TABLE passages_to_embed (
    passage_id INTEGER PRIMARY KEY REFERENCES passages (id) ON DELETE CASCADE
);
CREATE TABLE embeddings_to_unindex (embedding_id INTEGER PRIMARY KEY);

-- The LanceDB table that matches this record. Any other name or version on disk is stale.
CREATE TABLE vector_index (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    encoder TEXT NOT NULL,
    last_embedding_id INTEGER NOT NULL
);

-- `encoder`: the one that the user chose. `seeded`: when the first statements were added.
CREATE TABLE properties (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- A hash of where an erased memory came from, so that it is not imported again.
CREATE TABLE tombstones (origin BLOB PRIMARY KEY) WITHOUT ROWID;

-- A row stands from when text is erased until no file in the home has a trace of it.
CREATE TABLE scrubs_owed (id INTEGER PRIMARY KEY AUTOINCREMENT);

CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
    INSERT INTO keywords (rowid, terms) VALUES (new.id, new.terms);
    INSERT INTO spellings (rowid, terms) VALUES (new.id, new.terms);
    INSERT INTO passages_to_embed SELECT id FROM recallable_passages WHERE id = new.id;
END;

CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
    INSERT INTO keywords (keywords, rowid, terms) VALUES ('delete', old.id, old.terms);
    INSERT INTO spellings (spellings, rowid, terms) VALUES ('delete', old.id, old.terms);
END;

CREATE TRIGGER embedding_added AFTER INSERT ON embeddings BEGIN
    DELETE FROM passages_to_embed WHERE passage_id = new.passage_id;
END;

CREATE TRIGGER embedding_removed AFTER DELETE ON embeddings BEGIN
    INSERT INTO embeddings_to_unindex VALUES (old.id);
END;

CREATE TRIGGER memory_hidden_or_shown AFTER UPDATE OF forgotten, kind, chat_id ON memories
WHEN (old.forgotten, old.kind, old.chat_id) IS NOT (new.forgotten, new.kind, new.chat_id) BEGIN
    DELETE FROM embeddings WHERE passage_id IN (SELECT id FROM passages WHERE memory_id = new.id);
    DELETE FROM passages_to_embed
    WHERE passage_id IN (SELECT id FROM passages WHERE memory_id = new.id);
    INSERT INTO passages_to_embed SELECT id FROM recallable_passages WHERE memory_id = new.id;
END;

CREATE TRIGGER chat_hidden_or_shown AFTER UPDATE OF recallable ON chats
WHEN old.recallable != new.recallable BEGIN
    DELETE FROM embeddings WHERE passage_id IN (
        SELECT id FROM passages WHERE memory_id IN (SELECT id FROM memories WHERE chat_id = new.id)
    );
    DELETE FROM passages_to_embed WHERE passage_id IN (
        SELECT id FROM passages WHERE memory_id IN (SELECT id FROM memories WHERE chat_id = new.id)
    );
    INSERT INTO passages_to_embed SELECT id FROM recallable_passages
    WHERE memory_id IN (SELECT id FROM memories WHERE chat_id = new.id);
END;
