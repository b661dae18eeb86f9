"""Looks for text in every byte of a folder."""

import subprocess
import sys

_SEARCH = """
import ast, os, sys
forms = ast.literal_eval(sys.stdin.read())
for folder, _, names in os.walk(sys.argv[1], followlinks=True):
    for name in sorted(n for n in names if os.path.exists(os.path.join(folder, n))):
        with open(os.path.join(folder, name), "rb") as file:
            data = file.read()
        lowered = data.lower()
        if any(form in data or form in lowered for form in forms):
            print(name)
"""


def holders(home, *traces):
    """The names of the files that have any of these texts or bytes.

    It takes a process of its own: closing a file here would drop SQLite's locks on it.
    """
    forms = [each for each in traces if isinstance(each, bytes)]
    forms += [
        t.encode(code) for t in traces if isinstance(t, str) for code in ("utf-8", "utf-16-le")
    ]
    command = [sys.executable, "-S", "-c", _SEARCH, home]
    return subprocess.check_output(command, input=repr(forms), text=True).split()
