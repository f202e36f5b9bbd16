from contextlib import closing

import pytest

from assistant.models.embedder import open_embedder
from assistant.progress import quietly
from memory.search import Search

CARDS = {
    "Tomas": "Mara's brother Tomas drowned off the reef last winter",
    "The Gull": "A fishing boat with a cracked mast",
    "Widow Anse": "Runs the inn and waters the beer",
    "Silver locket": "Holds a portrait of Mara's mother",
    "Old mill": "Burned down ten years ago and is said to be haunted",
    "Brandt": "Mara owes him forty crowns",
}
PARAPHRASES = {
    "my brother": "Tomas",
    "I light a candle for my brother": "Tomas",
    "I ask the innkeeper for an ale": "Widow Anse",
    "I look at the picture of my mother": "Silver locket",
    "I search the haunted ruin": "Old mill",
    "I pay back the crowns that I borrowed": "Brandt",
}
UNRELATED = (
    "I run through the rain",
    "I draw my sword and charge the guard",
    "I hold my breath and climb down",
    "At last I pick the lock",
    "I ask what time it is",
    "I pour water on my boots",
    "I crack my knuckles",
    "I wait for ten minutes",
)


@pytest.mark.real_models
def test_facts_are_found_by_paraphrase_and_not_by_a_stray_word(story, play):
    for name, fact in CARDS.items():
        play("add_card", name=name, fact=fact)
    with closing(Search(story, open_embedder(quietly))) as search:
        found = {query: hit.card for query in (*PARAPHRASES, *UNRELATED) for hit in search.facts(query, "w1", 1)}
    assert found == PARAPHRASES
