import csv

import pytest

from model.fcrg.generator import Generator
from model.fcrg.settings import Architecture, Settings
from model.fcrg.vocabulary import Vocabulary

ANSWERS = {"moon": "@user that photo is edited . url", "mayor": "@user she never said it . url"}
TINY = {"embedding_size": 16, "hidden_size": 24, "output_size": 24}


@pytest.fixture
def exchanges():
    """A corpus in which one word of the post decides the reply."""
    fillers = ["look", "wow", "share", "today", "again", "really"]
    return [
        (f"{one} {topic} {other}", reply)
        for one in fillers
        for other in fillers
        for topic, reply in ANSWERS.items()
    ]


@pytest.fixture
def write_csv(tmp_path):
    def write(name, rows, **dialect):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, **dialect).writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture(params=list(Architecture))
def untrained(request):
    vocabulary = Vocabulary.build([["a", "b", "c"]], min_count=1)
    return Generator.untrained(Settings(architecture=request.param, **TINY), vocabulary)
