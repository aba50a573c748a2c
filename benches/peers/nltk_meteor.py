"""Prints NLTK's mean METEOR of a file of candidates against files of references, and its times."""

import json
import statistics
import sys
import time
from pathlib import Path

from nltk.corpus import wordnet
from nltk.translate.meteor_score import meteor_score
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

files = [Path(path).read_text(encoding="utf-8").removesuffix("\n").split("\n") for path in sys.argv[1:]]
wordnet.ensure_loaded()
times = []
for _ in range(3):
    # A new tokenizer has no lines cached. After the first pass, NLTK remembers the synsets it read.
    start, tokenize = time.perf_counter(), Tokenizer13a()
    rows = ([tokenize(line).split() for line in row] for row in zip(*files, strict=True))
    score = statistics.fmean(meteor_score(references, candidate) for candidate, *references in rows)
    times.append(time.perf_counter() - start)
print(json.dumps({"score": score, "first": times[0], "later": min(times[1:])}))
