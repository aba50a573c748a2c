"""The command line that every generator of reference cases shares."""

import argparse
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Case = dict[str, Any]
Generator = Callable[[random.Random, int], Iterator[Case]]

FIXTURES = Path(__file__).resolve().parents[2] / "tests" / "fixtures"


def write(generators: dict[str, Generator], fixture_cases: int) -> None:
    """Write FOLDER/NAME.jsonl for each generator. With no arguments, these are the committed fixtures."""
    parser = argparse.ArgumentParser(description="Score generated inputs with the reference tools.")
    parser.add_argument("--folder", type=Path, default=FIXTURES)
    parser.add_argument("--cases", type=int, default=fixture_cases, help="cases in each file")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=list(generators), default=list(generators))
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        with (args.folder / f"{name}.jsonl").open("w", encoding="utf-8") as file:
            for case in generators[name](random.Random(f"{name} {args.seed}"), args.cases):
                print(json.dumps(case, allow_nan=False, ensure_ascii=False, separators=(",", ":")), file=file)
