"""Word lists for spotting people, places and things."""

from functools import cache

from prompts.packaged import read_toml


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(read_toml("lexicon.toml")[name].split())


def any_of(*names: str) -> str:
    """A pattern for any word on these lists."""
    return "(?:" + "|".join(sorted(word for name in names for word in words(name))) + ")"
