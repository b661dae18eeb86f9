"""Compares Nosce's conversions with transformers in float32, and prints a Markdown table.

.venv/bin/python tests/benchmarks/conversion.py [--quants F16 Q8_0] [CATALOGUE_NAME ...]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from nosce.weights import Library, catalogue

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import conversion


def main():
    repositories = {entry.name: entry.repository for entry in catalogue() if not entry.file}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=list(repositories))
    parser.add_argument("--quants", nargs="+", default=["F16", "Q8_0", "Q4_K_M"])
    options = parser.parse_args()

    print(
        "| Model | Format | MB | Prompts with the same ids | Same top token | Mean KL (nats) "
        "| Mean logit difference |"
    )
    print("|---|---|---|---|---|---|---|")
    for name in options.models:
        prompts, ids = conversion.chat_sequences(repositories[name])
        reference = conversion.reference_logits(repositories[name], ids)
        for quant in options.quants:
            with tempfile.TemporaryDirectory() as folder:
                model = Library(Path(folder)).add(name, quant)
                tokens = conversion.gguf_tokens(model.path, prompts)
                found = conversion.agreement(reference, conversion.gguf_logits(model.path, ids))
            same = sum(ours == theirs for ours, theirs in zip(tokens, ids, strict=True))
            print(
                f"| {name} | {quant} | {model.size / 1e6:.0f} | {same} of {len(ids)} "
                f"| {found.same_top:.1%} of {len(reference)} | {found.divergence:.2g} "
                f"| {found.mean_difference:.2g} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
