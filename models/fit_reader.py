"""Fits the default encoder's heads, and writes reader.npz. Run it after changing an example.

python models/fit_reader.py
"""

import contextlib

from nosce.chat.reading import fitting
from nosce.memory import Encoder
from nosce.paths import asset, models_dir
from nosce.progress import ignore

if __name__ == "__main__":
    with contextlib.closing(Encoder(models_dir())) as encoder:
        fitting.save(fitting.fit(encoder, ignore), asset(fitting.SHIPPED), encoder)
