"""Times sacreBLEU's resampling. Usage: sacrebleu_resampling.py TASK BASELINE CANDIDATE REFERENCE..."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.significance import PairedTest, _bootstrap_resample, estimate_ci

ROUNDS = 3


def run(task: str, systems: list[list[str]], references: list[list[str]]) -> dict[str, float]:
    # A new metric has a new tokenizer, so no round finds its lines in that one's cache.
    bleu = BLEU()
    start = time.perf_counter()
    if task == "interval":
        value = float(bleu.corpus_score(systems[0], references, n_bootstrap=1000)._ci) / 100
    elif task == "resampling":
        statistics = bleu._extract_corpus_statistics(systems[0], references)
        start = time.perf_counter()
        _, scores = _bootstrap_resample(statistics, bleu, 1000)
        value = float(estimate_ci(np.array([score.score for score in scores]))[1]) / 100
    else:
        _, results = PairedTest(list(zip("ab", systems, strict=True)), {"BLEU": bleu}, references, task)()
        candidate: Any = results["BLEU"][1]
        value = candidate.p_value
    return {"seconds": time.perf_counter() - start, "value": value}


if __name__ == "__main__":
    files = [Path(path).read_bytes().decode().removesuffix("\n").split("\n") for path in sys.argv[2:]]
    rounds = [run(sys.argv[1], files[:2], files[2:]) for _ in range(ROUNDS)]
    print(json.dumps(min(rounds, key=lambda result: result["seconds"])))
