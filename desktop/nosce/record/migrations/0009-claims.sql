-- The claims of a reply. They hold no text: the offsets count its characters.
CREATE TABLE claims (
    reply_id INTEGER NOT NULL REFERENCES replies (memory_id) ON DELETE CASCADE,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    -- The name, figure or quotation that it turns on.
    key_start INTEGER NOT NULL,
    key_stop INTEGER NOT NULL,
    confidence REAL,
    provisional INTEGER NOT NULL,
    doubtful INTEGER NOT NULL,
    -- Set for an unsupported figure on medicine, law or money.
    stakes TEXT,
    -- How it stands to the sources that the model was given, and the passage that bears it out.
    support TEXT CHECK (support IN ('supported', 'beyond')),
    source_id INTEGER REFERENCES memories (id) ON DELETE SET NULL,
    passage_start INTEGER,
    passage_stop INTEGER,
    -- What the confidence was computed from, and the user's verdict.
    signals TEXT CHECK (signals IS NULL OR json_type(signals) = 'object'),
    marked INTEGER,
    PRIMARY KEY (reply_id, start)
);
CREATE INDEX claims_by_source ON claims (source_id) WHERE source_id IS NOT NULL;
CREATE INDEX claims_marked ON claims (reply_id) WHERE marked IS NOT NULL;

CREATE TRIGGER claimed_text_edited AFTER UPDATE OF text ON memories WHEN old.text != new.text BEGIN
    DELETE FROM claims WHERE reply_id = new.id;
    UPDATE claims SET source_id = NULL WHERE source_id = new.id;
END;

-- An installed model that has measured better on such questions.
ALTER TABLE replies ADD COLUMN better_model TEXT;
-- Of a reply that is graded on several claims: the signals of each, with `right` among them.
ALTER TABLE trials ADD COLUMN claims TEXT CHECK (claims IS NULL OR json_type(claims) = 'array');
