-- How the message was read, and the names of the aids that the reply used, as JSON.
ALTER TABLE replies ADD COLUMN about TEXT;
ALTER TABLE replies ADD COLUMN aids TEXT;
-- The start of the reply, in which Nosce says why it chose a strategy.
ALTER TABLE replies ADD COLUMN preface TEXT;
-- The keys of the beliefs that the system message named, as JSON.
ALTER TABLE replies ADD COLUMN portrait TEXT;

-- A reply that the user has reworded may no longer have its preface.
UPDATE replies SET preface = (
    SELECT substr(text, 1, instr(text, char(10, 10)) + 1) FROM memories
    WHERE id = memory_id AND instr(text, char(10, 10))
    AND (text GLOB 'I''m unreliable at *' OR text GLOB 'My tests show that I *')
) WHERE strategy != 'direct';

-- The user's, for this chat alone. NULL if it never had any, and empty once they are cleared.
ALTER TABLE chats ADD COLUMN instructions TEXT;

-- Instructions kept under a name. Applying one copies its text.
CREATE TABLE presets (name TEXT PRIMARY KEY COLLATE NOCASE, text TEXT NOT NULL) WITHOUT ROWID;
