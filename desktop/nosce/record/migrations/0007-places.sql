-- Where a document's passage stands. Both are NULL for the other kinds.
ALTER TABLE passages ADD COLUMN headings TEXT;  -- the title and the headings above it, as JSON
ALTER TABLE passages ADD COLUMN place TEXT;  -- the file's name and those, as a line; also in `terms`

DROP VIEW recallable_passages;
CREATE VIEW recallable_passages AS
SELECT passages.id, memory_id, kind, coalesce(passages.text, memories.text) AS text, headings,
    coalesce(place || char(10), '') || coalesce(passages.text, memories.text) AS placed_text
FROM passages
JOIN memories ON memories.id = memory_id
LEFT JOIN chats ON chats.id = chat_id
WHERE NOT forgotten AND coalesce(recallable, 1);

-- SQL cannot read Markdown, so these keep their old passages until recall next catches up.
CREATE TABLE documents_to_split (
    memory_id INTEGER PRIMARY KEY REFERENCES memories (id) ON DELETE CASCADE
);
INSERT INTO documents_to_split SELECT id FROM memories WHERE kind = 'document';

-- The distinct words of `spellings`, in order. It stores nothing of its own.
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (spellings, row);
