"""Whether a model's sentence may be shown."""

import re
from collections.abc import Callable, Sequence

from assistant.limits import Limits
from assistant.narrator.brief import Brief
from assistant.narrator.reading import ATTACKS
from assistant.narrator.rulings import sole_lead, won
from assistant.text import stems
from prompts.lexicon import any_of, words
from rules_core.audience import DIRECTOR
from rules_core.results import FATES
from rules_core.views import CharacterView

_QUOTE = re.compile(r'["“][^"”]*["”]?|(?<![\w.,!?])[\'‘]\w.*?(?:[.,!?][\'’](?!\w)|$)')
_CLAUSE = r"(?:^\W*|[,;:—–] ?|\b(?:and|as|but|while|when|so|then|yet) |\b(?:mak|caus|forc|leav|prompt)\w* )"
_LEAD_IN = re.compile(r"^(?:As|When|While|After|Once) you\b[^,\"“]*, (?=\S)")
_ABOUT_THE_GAME = re.compile(
    r"^\W*(?:Player|Ruling|Narrator|Known|Note|Attempt by)\b[^.]*:|^[(\[]|\bthe (?:player|ruling)\b", re.I
)
_TOLD_SHARE = 0.6  # of a secret's words, which give it away
_REPEATED_SHARE = 0.85


def without_lead_in(sentence: str) -> str:
    """Drop an opening clause that only retells the player's action, as in "As you lift the lid, …"."""
    rest = _LEAD_IN.sub("", sentence)
    return rest[:1].upper() + rest[1:]


def narration_of(sentence: str) -> str:
    return _QUOTE.sub('""', sentence)


def has_speech(text: str) -> bool:
    return _QUOTE.search(text) is not None


def tells(text: str, fact: str, known: str = "") -> bool:
    """Whether prose carries a fact, going by the words of it that are not `known` anyway."""
    wanted = {stem for stem in stems(fact) - stems(known) - stems("says admits that") if len(stem) > 3} or stems(fact)
    return 2 * len(wanted & stems(text)) >= len(wanted)


class Checks:
    """`public` is all that the narrator was told, and `earlier` is what it has lately written."""

    def __init__(
        self, brief: Brief, limits: Limits, secrets: Sequence[str], public: str, earlier: Sequence[str]
    ) -> None:
        self._brief, self._limits = brief, limits
        self._known = stems(public)
        self._secrets = [found for secret in secrets if len(found := stems(secret) - stems("says admits")) > 1]
        self._earlier = [stems(each) for each in earlier]
        self._players = [each for each in brief.view.characters if each.seat != DIRECTOR]
        self._typed = stems(" ".join(act.result.description for act in brief.acts if self._is_player(act.result.actor)))

    def fault(self, sentence: str) -> str | None:
        """Why a sentence cannot be shown, or None if it can. One that passes counts as written."""
        narration = narration_of(sentence)
        faults: dict[str, Callable[[], object]] = {
            "is past the table's limits": lambda: not self._limits.allow(sentence),
            "tells a secret": lambda: self.leaks(sentence),
            "speaks of the game": lambda: _ABOUT_THE_GAME.search(narration) or narration.endswith("?"),
            "acts for a player": lambda: self._acts_for_a_player(narration),
            "contradicts the ruling": lambda: self._contradicts(narration),
            "brings back the beaten": lambda: self._revives(narration),
            "repeats itself": lambda: self._repeats(sentence),
        }
        if fault := next((fault for fault, found in faults.items() if found()), None):
            return fault
        self._earlier.append(stems(sentence))
        return None

    def leaks(self, text: str) -> bool:
        """Whether a text has most of a secret's words, and some that the narrator was not given."""
        said = stems(text)
        return any(
            len(secret & said) >= _TOLD_SHARE * len(secret) and secret & said - self._known for secret in self._secrets
        )

    def hints(self, text: str) -> bool:
        """Stricter than `leaks`, for text that no player will miss: two of a secret's words that are not public."""
        unknown = stems(text) - self._known
        return self.leaks(text) or any(len(secret & unknown) > 1 for secret in self._secrets)

    def _is_player(self, who: str) -> bool:
        return any(each.id == who for each in self._players)

    def _acts_for_a_player(self, narration: str) -> bool:
        """A player's character is a subject only to perceive, to suffer a ruling or to do what was typed."""
        if re.search(r"\bI\b|\b[Mm]y\b", narration):
            return True
        if self._brief.job == "epilogue":
            return False
        you = ["you"] if sole_lead(self._brief.view) else []
        subject = "|".join([*you, *map(_name_pattern, self._players)])
        if not subject:
            return False
        suffers = any(self._is_player(effect.who) for act in self._brief.acts for effect in act.result.effects)
        rolled = any(act.result.grade != "unopposed" and act.result.stakes != "wits" for act in self._brief.acts)
        for found in re.finditer(
            rf"{_CLAUSE}(?:{subject})\b(?!['’]s)(?:['’]\w+)? (?:to |can |\w+ly )*(\w+)", narration, re.I
        ):
            verb = found[1].casefold()
            harmless = re.fullmatch(rf"{any_of('perceiving')}s?", verb) or stems(verb) <= self._typed
            if not harmless and not ((suffers or rolled) and not re.fullmatch(rf"{any_of('willed')}s?", verb)):
                return True
        owner = "|".join(["your"] * bool(you) + [f"{_name_pattern(each)}['’]s" for each in self._players])
        return bool(re.search(rf"\b(?:{owner}) (?:\w+ )?{any_of('feeling')}\b", narration, re.I))

    def _contradicts(self, narration: str) -> bool:
        blows = [act.result for act in self._brief.acts if act.kind in ATTACKS]
        said = set(re.findall(r"\w+", narration.casefold()))
        effects = [effect for act in self._brief.acts for effect in act.result.effects]
        if self._brief.job == "action":
            return bool(said & words("wounding"))
        if not blows:
            return False
        if said & words("felling") and not any(each.kind in FATES or each.fallen for each in effects):
            return True
        if all(map(won, blows)):
            return bool(said & words("missing"))
        return bool(said & words("wounding")) and not effects

    def _revives(self, narration: str) -> bool:
        involved = {who for act in self._brief.acts for who in (act.result.actor, *act.result.targets)}
        gone = (each for each in self._brief.view.characters if each.status in ("out", "dead") and each.present)
        return any(
            each.id not in involved
            and re.search(rf'""\W*(the )?{_name_pattern(each)}|{_name_pattern(each)} [\w ,]*""', narration, re.I)
            for each in gone
        )

    def _repeats(self, sentence: str) -> bool:
        said = stems(sentence)
        echo = (
            has_speech(sentence) and len(spoken := said - stems(narration_of(sentence))) > 2 and spoken <= self._typed
        )
        return echo or any(len(said) > 2 and len(said & each) >= _REPEATED_SHARE * len(said) for each in self._earlier)


def _name_pattern(character: CharacterView) -> str:
    part = "|".join(re.escape(word) for word in character.name.split() if stems(word)) or re.escape(character.name)
    return rf"(?:{part})(?: (?:{part}))*+"
