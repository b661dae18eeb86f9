"""Texts that mean something to SQL, FTS5, a filter, HTML, a format string or a spreadsheet."""

MARKUP = '<h1>Big</h1><img src="a.png"> &amp;'
HOSTILE = [
    "'); DROP TABLE memories; --",
    'don\'t "C++" NEAR(a b) OR terms:* ^x NOT',
    "fact') OR (1=1",
    "100% a_b \\ {0} %s $x",
    "=1+1",
    MARKUP,
]
