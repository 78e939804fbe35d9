"""Word vectors from WordNet's definitions: PPMI, then SVD (Levy and Goldberg 2014)."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.preprocessing import normalize

from dimwidgets.arrays import Array


@dataclass(frozen=True)
class Sense:
    words: list[str]
    parents: list[str]
    definition: str


def read_senses(folder: Path, part: str) -> dict[str, Sense]:
    senses = {}
    for line in records(folder / f"data.{part}"):
        head, gloss = line.split(" | ", 1)
        fields = head.split()
        words = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
        senses[fields[0]] = Sense(words, re.findall(r" @ (\d{8}) n", head), gloss.split('"')[0])
    return senses


def records(file: Path) -> list[str]:
    """The lines of a database file after its licence, which is indented."""
    return [line for line in file.read_text("latin-1").splitlines() if not line.startswith(" ")]


def read_index(folder: Path, part: str) -> dict[str, list[str]]:
    """Each word's senses, the commonest first."""
    lines = (line.split() for line in records(folder / f"index.{part}"))
    return {fields[0]: fields[-int(fields[2]) :] for fields in lines}


def ancestors(sense: str, nouns: dict[str, Sense]) -> set[str]:
    return {sense}.union(*(ancestors(parent, nouns) for parent in nouns[sense].parents))


def tokens(text: str, nouns: dict[str, list[str]]) -> list[str]:
    """Content words, with regular plurals made singular."""
    words = [word for word in re.findall("[a-z]{3,}", text.lower()) if word not in ENGLISH_STOP_WORDS]
    return [word[:-1] if word[-1] == "s" != word[-2] and word[:-1] in nouns else word for word in words]


def listed_words(nouns: dict[str, Sense], index: dict[str, list[str]]) -> list[tuple[str, str, str]]:
    """Each word of words.toml, its theme, and its commonest sense within that theme."""
    listed = []
    for theme, entry in tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8")).items():
        roots = {
            index[word][int(number) - 1] for word, number in (root.split(".") for root in entry["roots"])
        }
        for word in entry["words"].split():
            listed.append(
                (word, theme, next(sense for sense in index[word] if roots & ancestors(sense, nouns)))
            )
    return listed


def ppmi(counts: Array) -> Array:
    """max(0, log p(context | word) / p(context)), with rare contexts damped by the power 0.75."""
    background = counts.sum(0) ** 0.75
    ratio = counts / counts.sum(1, keepdims=True) / (background / background.sum())
    return np.log(np.maximum(ratio, 1))


def word_vectors(folder: Path) -> tuple[Array, Array, Array]:
    """Unit vectors of 50 numbers, made from the definitions alone; the words; and their themes."""
    nouns, index = read_senses(folder, "noun"), read_index(folder, "noun")
    senses = [*nouns.values(), *read_senses(folder, "verb").values(), *read_senses(folder, "adj").values()]
    words, themes, meanings = zip(*listed_words(nouns, index), strict=True)

    texts = [tokens(" ".join([*sense.words, sense.definition]), index) for sense in senses]
    contexts = CountVectorizer(analyzer=list, binary=True, min_df=5).fit_transform(texts)
    mentions = CountVectorizer(analyzer=list, binary=True, vocabulary=words).transform(texts)
    # A word's own definition counts as much as all the others that mention it, which mix its senses.
    position = {sense: row for row, sense in enumerate(nouns)}
    own = contexts[[position[meaning] for meaning in meanings]]
    counts = normalize(mentions.T @ contexts, "l1") + normalize(own, "l1")
    counts = sparse.csc_array(counts)[:, np.flatnonzero(counts.sum(0))].toarray()
    vectors = TruncatedSVD(50, algorithm="arpack", random_state=0).fit_transform(
        sparse.csr_array(normalize(ppmi(counts)))
    )
    return normalize(vectors), np.array(words), np.array(themes)
