"""Step 6, check: whether a model's sentence may be shown."""

import re
from collections.abc import Callable
from functools import cached_property

from assistant.director.beats import Beat
from assistant.director.desk import Desk
from assistant.director.oracle import Oracle
from assistant.director.planning import FATES
from assistant.director.wording import stems
from prompts.lexicon import any_of, words
from rules_core.table import DIRECTOR
from rules_core.views import CharacterView, View

_QUOTE = re.compile(r'["“][^"”]*["”]?')
_STARTS_A_CLAUSE = r"(?:^\W*|[,;:—] ?|\b(?:and|as|but|while|when|so|then|before|until|yet|that|because|if) )"
_CAUSES = r"\b(?:mak|caus|forc|leav|send|let|prompt|allow)\w* "
_TOLD_SHARE = 0.6  # of a secret's words, which give it away


class Check:
    def __init__(self, desk: Desk, oracle: Oracle, view: View, beat: Beat) -> None:
        self._desk, self._oracle, self._view, self._beat = desk, oracle, view, beat
        self._given = f"{beat.text} {beat.result.description} {beat.opening}"

    def fault(self, sentence: str) -> str | None:
        """Why a sentence cannot be shown, or None if it can."""
        narration = _QUOTE.sub("", sentence)
        faults: dict[str, Callable[[], object]] = {
            "states numbers": lambda: re.search(r"\d", sentence),
            "acts for a player": lambda: self._acts_for_a_player(narration),
            "contradicts the result": lambda: self._contradicts(narration),
            "revives the removed": lambda: self._revives(narration),
            "is past the table's limits": lambda: not self._oracle.limits.allow(sentence),
            "leaks a secret": lambda: self._leaks(sentence),
        }
        return next((fault for fault, found in faults.items() if found()), None)

    def _acts_for_a_player(self, narration: str) -> bool:
        if re.search(r"\b(I|you|your|my|me|we)\b", narration, re.I):
            return True
        leads = [each for each in self._view.characters if each.seat != DIRECTOR]
        for name in map(_name_pattern, leads):
            acts = rf"(?:{_STARTS_A_CLAUSE}|{_CAUSES}){name}(?:,? \w|$)|{name},? (?:who|\w+ing)\b"
            if re.search(
                rf"{acts}|{name}['’]s (?:\w+ )?{any_of('feeling')} (?!with|and|in|on|as|like)\w", narration, re.I
            ):
                return True
        # "She" may be the lead, unless the treatment says that no lead is a she.
        known = {lead.name: lead.pronoun for lead in self._oracle.treatment.leads}
        theirs = {known.get(lead.name, "he|she") for lead in leads} - {"they", "it"}
        unnamed = {"he": "him", "she": "her", "he|she": "him|her"}
        return any(
            re.search(rf"\b({each})\b|{_CAUSES}({unnamed[each]}) (to |\w+ing\b)", narration, re.I) for each in theirs
        )

    def _contradicts(self, narration: str) -> bool:
        beat, said = self._beat, set(re.findall(r"\w+", narration.casefold()))
        kinds = {effect.kind for effect in beat.result.effects}
        if said & words("felling") - set(self._given.casefold().split()) and not kinds & set(FATES):
            return True
        if beat.gist in ("lands", "sways"):
            return bool(said & words("missing") - set(re.findall(r"\w+", beat.text.casefold())))
        return bool(said & words("wounding")) and "harm" not in kinds

    def _revives(self, narration: str) -> bool:
        gone = (each for each in self._view.characters if each.status in ("out", "dead"))
        involved = (self._beat.result.actor, *self._beat.result.targets)
        return any(
            each.id not in involved
            and re.search(rf"{_STARTS_A_CLAUSE}(the )?{_name_pattern(each)} \w", narration, re.I)
            for each in gone
        )

    def _leaks(self, sentence: str) -> bool:
        new = stems(sentence) - stems(self._given)
        return any(len(secret & new) >= max(min(2, len(secret)), _TOLD_SHARE * len(secret)) for secret in self._secrets)

    @cached_property
    def _secrets(self) -> list[set[str]]:
        oracle, names = self._oracle, stems(" ".join(each.name for each in self._view.characters))
        texts = [clue.fact for scene in oracle.treatment.scenes for clue in oracle.unused(scene.finds)]
        texts += [said for member in oracle.treatment.cast for said in oracle.unused(member.says)]
        hidden = self._desk.file.spell([card for card in self._desk.file.state.cards.values() if card.secret])
        texts += [text for card in hidden for text in (card.name, *(fact.text for fact in card.facts))]
        # Half of a long secret is a leak too.
        texts += [part for text in texts for part in re.split(r", and|\. ", text) if len(stems(part) - names) > 3]
        return [secret for text in texts if (secret := stems(text) - names)]


def tells(text: str, beat: str) -> bool:
    """Whether prose carries its beat."""
    wanted = stems(beat)
    return 3 * len(wanted & stems(text)) >= len(wanted)


def _name_pattern(character: CharacterView) -> str:
    part = "|".join(re.escape(word) for word in character.name.split() if stems(word)) or re.escape(character.name)
    return rf"(?:{part})(?: (?:{part}))*+"
