"""Times bert-score with its defaults. Usage: bertscore_peer.py MODEL THREADS PAIRS.json"""

import json
import sys
import time
from pathlib import Path

import torch
from bert_score import BERTScorer
from bert_score.utils import model2layers


def main(model: str, threads: str, pairs: str) -> None:
    torch.set_num_threads(int(threads))
    references, candidates = json.loads(Path(pairs).read_text(encoding="utf-8"))
    scorer = BERTScorer(model_type=model, num_layers=model2layers[model.split("/")[-1]], device="cpu")
    scorer.score(["Warm up."], ["Get ready."])
    start = time.perf_counter()
    f1 = scorer.score(candidates, references)[2]
    print(json.dumps({"seconds": time.perf_counter() - start, "f1": f1.tolist()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
