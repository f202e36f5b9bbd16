import pytest

from assistant import sentence_classifier as classifying
from assistant.folders import models_folder
from assistant.sentence_classifier import Classifier

EXAMPLES = {"weather": "heavy rain\nbright sun", "food": "warm bread\nsweet apples"}


def test_the_same_examples_are_fitted_only_once(monkeypatch):
    first = Classifier(EXAMPLES, None).chances(["rain"])
    monkeypatch.setattr(classifying, "_fit", lambda *_: pytest.fail("fitted again"))
    assert (Classifier(EXAMPLES, None).chances(["rain"]) == first).all()


def test_relabelled_examples_are_fitted_again():
    assert Classifier(EXAMPLES, None).chances(["rain"]).argmax() == 0
    assert Classifier({"weather": EXAMPLES["food"], "food": EXAMPLES["weather"]}, None).chances(["rain"]).argmax() == 1


def test_damaged_weights_are_fitted_again():
    Classifier(EXAMPLES, None)
    (saved,) = models_folder().glob("classifier-*")
    saved.write_bytes(saved.read_bytes()[:-8])
    assert Classifier(EXAMPLES, None).chances(["bread"]).argmax() == 1
