"""bert-score's values on generated embeddings and texts, and its tables of layers and baselines.

Needs scripts/requirements-bertscore.txt, and downloads the models. `bertscore_corpus` reads the
folder named by METRICS_CORPUS. Every run also rewrites the tables in src/text/bertscore/known.
"""

import contextlib
import csv
import json
import math
import os
import random
import re
import tempfile
import zlib
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import bert_score
import torch
from bert_score import BERTScorer
from bert_score.utils import greedy_cos_idf, model2layers
from cases import Case, Generator, write
from huggingface_hub import hf_hub_download

TABLES = Path(__file__).resolve().parents[2] / "src" / "text" / "bertscore" / "known"
SUPPORTED = re.compile(r"bert|bort", re.IGNORECASE)
UNSUPPORTED = re.compile(r"albert|deberta|conv-bert|squeezebert|bertweet|bigbird|relative-key", re.IGNORECASE)

MODELS = {
    "distilbert/distilbert-base-uncased": 5,
    "FacebookAI/roberta-base": 10,
    "google-bert/bert-base-multilingual-cased": 9,
    "FacebookAI/xlm-roberta-base": 9,
}
WORDS = [
    *"the a cat Cats sat DOG running unbelievably it's don't we'll 3.5 1,000 2024 U.S. e-mail".split(),
    *'. , !? ... -- ( ) " &amp; # @ $5 50% a_b http://x.org/?q=1 « » “ ” — … № ™ ½ ² ﬁn Ａｂ'.split(),
    *"für Bär aß Crème İstanbul ΟΔΟΣ οδός кот Спит".split(),
    *"猫在睡觉 北京。 ねこ ｶﾞ 한국어 नमस्ते สวัสดี مرحبا שָׁלוֹם".split(),
    *["cafe\u0301", "A\u030a", "\u1112\u1161\u11ab", "e\u200d\u0301", "\u212b", "\uf900"],
    *["the\u0302\u0301", "\u0628\u0651\u064e", "\uff5e", "unbelievably" * 9],
    *["🙂", "👩\u200d💻", "🇩🇪", "\u200b", "\u00ad", "\ufeff", "\ufffd", "\x00", "\x7f", "\ue000"],
    *"[CLS] [SEP] [MASK] [PAD] [UNK] [sep] <s> </s> <pad> <mask> <unk> ##ing".split(),
]
GAPS = [*[" "] * 12, "", "", "  ", "\t", "\n", "\r\n", "\u00a0", "\u3000", "\u2028", "\x1f"]
# Places where `tokenizer.json` and the slow tokenizers part ways.
JOINTS = [
    *"\U0002b820\x85\u2034\u0378\u2065\u1ac1\u0890\u2e4f\u061d▁",
    "a" * 101,
    "＜s＞",
    "[S\u200bEP]",
    "\x1f<mask>",
]
SETTINGS: list[Case] = [
    {"model_max_length": 8},
    {"model_max_length": 8, "truncation_side": "left"},
    {"do_lower_case": False, "strip_accents": True},
    {"do_lower_case": False, "tokenize_chinese_chars": False},
    {"strip_accents": False},
]


def finite(scores: list[float]) -> list[float] | None:
    return [round(score, 7) for score in scores] if all(map(math.isfinite, scores)) else None


def matching(rng: random.Random, count: int) -> Iterator[Case]:
    """The matching step alone, on texts whose first and last rows are the start and end tokens."""
    for _ in range(count):
        width = rng.choice([2, 3, 5, 17])
        case: Case = {"width": width}
        tensors = []
        for side in ("reference", "candidate"):
            tokens = rng.randint(3, 9)
            rows = [[rng.choice([-3, -1, 1, 2, 5, 9]) for _ in range(width)] for _ in range(tokens)]
            weights = [0, *(rng.choice([0, 0.5, 1, 1, 7]) for _ in range(tokens - 2)), 0]
            case[side] = {"rows": [value for row in rows for value in row], "weights": weights}
            tensors += [torch.tensor([rows]).float(), torch.ones(1, tokens), torch.tensor([weights]).float()]
        yield case | {"scores": finite([part.item() for part in greedy_cos_idf(*tensors)])}


def text(rng: random.Random) -> str:
    pieces = [rng.choice(GAPS) + rng.choice(WORDS) for _ in range(rng.randint(1, 7))]
    return "".join(pieces) + rng.choice(GAPS)


def scores(scorer: BERTScorer, reference: str, candidate: str) -> list[float] | None:
    # One pair at a time, because bert-score lets padding into the scores of a batch.
    return finite([part.item() for part in scorer.score([candidate], [reference])])


def texts(rng: random.Random, count: int) -> Iterator[Case]:
    """Awkward text. Layer 0 checks the tokenizer at little cost, so most cases use it."""
    for model, default_layer in MODELS.items():
        for layer, cases in ((0, count // len(MODELS)), (default_layer, 6)):
            scorer = BERTScorer(model_type=model, num_layers=layer)
            for reference, candidate in ((text(rng), text(rng)) for _ in range(cases)):
                case = {"model": model, "layer": layer, "reference": reference, "candidate": candidate}
                yield case | {"scores": scores(scorer, reference, candidate)}


def repeats(rng: random.Random) -> str:
    """Runs of one character, whose equally likely splits SentencePiece chooses among by rounding."""
    return " ".join(rng.choice(WORDS[:9]) + rng.choice("a0!.-") * rng.randint(2, 14) for _ in range(3))


def tokenizers(rng: random.Random, count: int) -> Iterator[Case]:
    """Each model at layer 0, with its own `tokenizer_config.json` and with others."""
    reference = "hello world, für 北京"
    usual = ["Hello World", "Für Bär 北京大学 ΟΔΟΣ", "the cat sat on the mat today and stocks fell"]
    for model in MODELS:
        BERTScorer(model_type=model, num_layers=0)  # Fills the cache.
        published = Path(hf_hub_download(model, "tokenizer_config.json"))
        awkward = [f"one{joint}two" for joint in JOINTS] + [repeats(rng) for _ in range(count // 10)]
        for settings in [json.loads(published.read_text()), *SETTINGS]:
            candidates = usual if settings in SETTINGS else awkward
            # bert-score takes any path that holds "t5" for a T5 model, so it is given none.
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                for file in published.parent.iterdir():
                    if file != published:
                        Path(file.name).symlink_to(file)
                Path(published.name).write_text(json.dumps(settings))
                scorer = BERTScorer(model_type=".", num_layers=0)
            for candidate in candidates:
                case = {"model": model, "settings": settings, "reference": reference, "candidate": candidate}
                yield case | {"scores": scores(scorer, reference, candidate)}


def corpus(_rng: random.Random, _count: int) -> Iterator[Case]:
    """The first 200 real translations. The texts stay out: a checksum stands for them."""
    inputs = ["mt/de-en.sys-1.txt", "mt/de-en.ref-a.txt"]
    files = [Path(os.environ["METRICS_CORPUS"], name).read_bytes() for name in inputs]
    candidates, references = (file.decode().split("\n")[:200] for file in files)
    checksum = zlib.adler32("".join(candidates + references).encode())
    for model, layer in list(MODELS.items())[:2]:
        columns = BERTScorer(model_type=model, num_layers=layer).score(candidates, references)
        rows = [finite(row) for row in torch.stack(columns, dim=1).tolist()]
        yield {"model": model, "inputs": inputs, "adler32": checksum, "scores": rows}


def write_tables() -> None:
    """The rows of bert-score's tables for the architectures that the crate runs."""
    models = [name for name in model2layers if SUPPORTED.search(name) and not UNSUPPORTED.search(name)]
    layers = [f"{name}\t{model2layers[name]}" for name in models]
    baselines = []
    for folder in sorted((Path(bert_score.__file__).parent / "rescale_baseline").iterdir()):
        for name in models:
            if (path := folder / f"{name}.tsv").exists():
                rows = list(csv.reader(path.read_text().splitlines()))[1:]
                baselines += ["\t".join([name, folder.name, *row]) for row in rows]

    credit = "# From bert-score 0.3.13, under the licence in LICENSE-bert-score."
    for table, lines in {
        "layers": ["# model, default layer", *layers],
        "baselines": ["# model, language, layer, precision, recall, F1", *baselines],
    }.items():
        (TABLES / f"{table}.tsv").write_text("\n".join([credit, *lines, ""]))
    (TABLES / "LICENSE-bert-score").write_text(distribution("bert-score").read_text("LICENSE") or "")


if __name__ == "__main__":
    write_tables()
    generators: dict[str, Generator] = {
        "bertscore_matching": matching,
        "bertscore_texts": texts,
        "bertscore_tokenizers": tokenizers,
        "bertscore_corpus": corpus,
    }
    write(generators, 120)
