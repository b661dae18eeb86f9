-- Every look-up lists the speakers, to see whether the query names one.
CREATE INDEX memories_by_speaker ON memories (speaker) WHERE speaker IS NOT NULL AND NOT forgotten;
