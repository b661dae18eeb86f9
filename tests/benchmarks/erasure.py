"""Many more of the random histories that ``promises/test_erasure.py`` runs.

.venv/bin/python tests/benchmarks/erasure.py [FIRST_SEED] [SEEDS] [STEPS]
"""

import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from nosce.memory import Encoder
from nosce.paths import models_dir

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.erasure import User


def main(first=0, seeds=30, steps=60):
    done = Counter()
    with closing(Encoder(models_dir())) as encoder:
        for seed in range(first, first + seeds):
            print(f"Seed {seed}", file=sys.stderr)
            with tempfile.TemporaryDirectory() as folder:
                done += User(Path(folder), "smollm2-135m", encoder, seed).run(steps)
    print(f"No fault in {seeds} histories: {dict(done)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
