"""What the networks are trained on."""

from dataclasses import dataclass

from nosce.memory.encoder import Vectors
from nosce.memory.networks.keys import Reading
from nosce.memory.networks.layers import Floats


@dataclass(frozen=True)
class Example:
    """One look-up: for each candidate the ranker's ``inputs``, its vector and its ``target`` share.

    The ranker needs no ``reading`` or ``vectors``.
    """

    inputs: Floats
    target: Floats
    reading: Reading | None = None
    vectors: Vectors | None = None


@dataclass(frozen=True)
class Schedule:
    """``anchor`` is the price of moving from the starting weights, by squared distance.

    With ``free_scale`` the targets say only what order is right, and not how sure to be of it.
    """

    steps: int
    rate: float
    anchor: float
    free_scale: bool = False
    batch: int = 32
    seed: int = 0
