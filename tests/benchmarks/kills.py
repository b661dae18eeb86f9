"""Kills Nosce at random moments of its work on one home, and checks the record after each kill.

python tests/benchmarks/kills.py [ROUNDS] [SEED]

Chat and inquiry alternate between the real smollm2-135m and a scripted model, with which more of
the time goes on writing.
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import killing, victim

rounds, seed = (int(given) for given in (*sys.argv[1:], *("200", "0")[len(sys.argv) - 1 :]))
rng, activities, total = random.Random(seed), list(victim.ACTIVITIES), Counter()
with tempfile.TemporaryDirectory() as scratch:
    home = Path(scratch, "home")
    for number in range(rounds):
        cycle, position = divmod(number, len(activities))
        activity = activities[position]
        real = activity in ("chat", "inquiry") and cycle % 2
        seconds = rng.uniform(0, 6 if real else 0.6)
        kind = "real" if real else "scripted"
        told = killing.kill_during(activity, home, f"r{number}", "smollm2-135m", kind, seconds)
        total += killing.check(home, told)
print(f"{rounds} kills lost nothing. Checked: {dict(total)}")
