import tomllib
from importlib.resources import files

import numpy as np

from dimwidgets.datasets import CATALOGUE, load

DATA = files("dimwidgets.data")


def test_every_real_set_is_credited():
    readme = (DATA / "README.md").read_text("utf-8")
    assert [
        name for name, entry in CATALOGUE.items() if entry.kind == "real" and f"`{name}`" not in readme
    ] == []


def test_the_shipped_words_are_the_listed_ones():
    themes = tomllib.loads((DATA / "words.toml").read_text("utf-8"))
    words = load("words")
    assert list(zip(words.names, words.y, strict=True)) == [
        (word, theme) for theme, entry in themes.items() for word in entry["words"].split()
    ]
    assert len(set(words.names)) == len(words.names)


def test_no_face_is_sheared():
    """A stray byte in a source file shifts the rest of the picture, which then matches nobody."""
    faces = load("faces")
    likeness = np.corrcoef(faces.X) - np.eye(len(faces.X))
    assert (faces.y[likeness.argmax(1)] == faces.y).mean() > 0.95
