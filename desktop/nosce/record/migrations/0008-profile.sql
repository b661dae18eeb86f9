-- "About you". An entry is out of sight while its source is forgotten, or kept out of recall.
CREATE TABLE profile (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    -- The slice of that memory which it was taken from.
    quote TEXT NOT NULL,
    text TEXT NOT NULL,
    -- Whose wording `text` is. 'new' is the quote too, which the model has yet to try to reword.
    wording TEXT NOT NULL CHECK (wording IN ('new', 'quote', 'model', 'edit')),
    -- A standing wish about replies, and not a fact.
    wish INTEGER NOT NULL DEFAULT 0,
    -- NULL until the user reorders the list. Those without one follow, oldest first.
    position INTEGER,
    pinned INTEGER NOT NULL DEFAULT 0,
    -- Found in an earlier chat, and not yet reviewed.
    proposed INTEGER NOT NULL DEFAULT 0,
    replaced_by INTEGER REFERENCES profile (id) ON DELETE SET NULL
);
CREATE INDEX profile_by_memory ON profile (memory_id);
CREATE INDEX profile_by_successor ON profile (replaced_by) WHERE replaced_by IS NOT NULL;

-- The memories that have been read for the profile, so that what was removed is not learnt again.
CREATE TABLE profile_reads (memory_id INTEGER PRIMARY KEY REFERENCES memories (id) ON DELETE CASCADE);

-- What a message asked to have forgotten. It stays out of prompts until the user decides.
CREATE TABLE retractions (
    message_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    -- The entry's text, or the memory's sentence.
    text TEXT NOT NULL,
    PRIMARY KEY (message_id, memory_id, text)
);
CREATE INDEX retractions_by_memory ON retractions (memory_id);

CREATE TRIGGER source_edited AFTER UPDATE OF text ON memories WHEN old.text != new.text BEGIN
    DELETE FROM profile WHERE memory_id = new.id AND NOT instr(new.text, quote);
    DELETE FROM profile_reads WHERE memory_id = new.id;
    DELETE FROM retractions WHERE memory_id = new.id;
END;

-- The keys of the profile's entries that the system message held, as JSON.
ALTER TABLE replies ADD COLUMN profile TEXT;
-- It was in the prompt only as part of the profile.
ALTER TABLE recalls ADD COLUMN standing INTEGER NOT NULL DEFAULT 0;
