"""Looking up the rules, which any seat may."""

from assistant.host.seats import Seat
from assistant.text import stems
from rules_core.game import Rule


def rules(seat: Seat) -> dict[str, Rule]:
    """By topic, in order of title."""
    return dict(sorted(seat.shared.story.rules().items(), key=lambda pair: pair[1].title))


def explain(seat: Seat, topic: str) -> list[Rule]:
    """The rule of that name, or else the few whose titles or words come nearest."""
    every, wanted = seat.shared.story.rules(), stems(topic.replace("-", ""))
    titles = {key: stems(rule.title.replace("-", "")) for key, rule in every.items()}
    for fits in (
        lambda key: wanted in (stems(key), titles[key]),
        lambda key: wanted <= stems(key) | titles[key],
        lambda key: wanted <= stems(f"{every[key].text} {every[key].ruling}"),
    ):
        if wanted and (found := [every[key] for key in filter(fits, every)]):
            return found[:3]
    return []
