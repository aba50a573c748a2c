"""Stems and WordNet synonyms from NLTK.

With `--cases 100000` or more, the generated words are followed by every word of WordNet in every
inflection, and by the words of the corpus folder named by METRICS_CORPUS, if it is set.
"""

import os
import random
import re
from collections.abc import Iterator
from pathlib import Path

from cases import Case, write
from nltk.corpus import wordnet
from nltk.stem.porter import PorterStemmer

EXHAUSTIVE_FROM = 100_000
LETTERS = [*"aeiouyyybcdlllmnprsssttwxz", "é", "ß", "к", "猫", "😀", "*", "-", "'", "1", "*d", "éé", "ㄱ"]
SUFFIXES = """s ss sses ies ied eed ed ing y at bl iz ational tional enci anci izer bli abli alli entli eli
    ousli ization ation ator alism iveness fulness ousness aliti iviti biliti fulli logi logy ally icate
    ative alize iciti ical ful ness al ance ence er ic able ible ant ement ment ent ion sion tion ou ism
    ate iti ous ive ize e ll""".split()

stem = PorterStemmer().stem


def dictionary() -> list[str]:
    """The words of WordNet's indexes and exception lists."""
    words = set(wordnet.all_lemma_names())
    return sorted(words.union(*wordnet._exception_map.values()))


def corpus_words() -> set[str]:
    folder = os.environ.get("METRICS_CORPUS")
    paths = [*Path(folder).glob("mt/*"), *Path(folder).glob("summaries/*")] if folder else []
    text = " ".join(path.read_text(encoding="utf-8") for path in paths).lower()
    return {*text.split(), *re.findall(r"\w+", text)}


def inflections(word: str) -> list[str]:
    """Every form that one of NLTK's rules, in any part of speech, reduces to `word`."""
    rules = sorted({rule for rules in wordnet.MORPHOLOGICAL_SUBSTITUTIONS.values() for rule in rules})
    return [word.removesuffix(ending) + suffix for suffix, ending in rules if word.endswith(ending)]


def stems(rng: random.Random, count: int) -> Iterator[Case]:
    words = [
        "".join(
            rng.choices(LETTERS, k=rng.randrange(7)) + rng.choices(SUFFIXES, k=rng.choice([0, 1, 1, 2, 3]))
        )
        for _ in range(count)
    ]
    if count >= EXHAUSTIVE_FROM:
        words += sorted(corpus_words().union(dictionary()))
    for word in words:
        yield {"word": word, "stem": stem(word, to_lowercase=False)}


def synonyms(rng: random.Random, count: int) -> Iterator[Case]:
    known = dictionary()
    if count >= EXHAUSTIVE_FROM:
        words = corpus_words().union(known)
        words |= set(map(stem, words)).union(*map(inflections, known))
    else:
        irregular = sorted(set().union(*wordnet._exception_map.values()))
        bases = rng.sample([word for word in known if len(word) < 7], count // 5)
        words = {rng.choice([word, stem(word), *inflections(word)]) for word in bases}
        words |= {*rng.sample(irregular, count // 20), *rng.sample(known, count // 20)}
        words |= {"s", "es", "men", "axes", "leaves", "better", "offer", "involucra", "a.m.", "is", "his"}
        words |= {"boxes", "churches", "dishes", "firemen", "roofs", "rooves", "cities", "widest", "nicer"}
    for word in sorted(words):
        names = {lemma.name() for synset in wordnet.synsets(word) for lemma in synset.lemmas()}
        usable = sorted(name for name in names if "_" not in name and name == name.lower())
        yield {"word": word, "synonyms": " ".join(usable)}


if __name__ == "__main__":
    write({"lexicon_stems": stems, "lexicon_synonyms": synonyms}, fixture_cases=1200)
