"""What the notes say about one person or one scene, sorted by its labels and wording."""

import re
from collections.abc import Iterator

from assistant.play.prep.notes.found import Person, Scene
from assistant.text import sentences
from memory.secret_labels import secret_starts
from prompts.prep_labels import field_of, labels, section_of, wording

_ANY_LABEL = "|".join([*labels("fields").values(), labels("sections")["cast"]]).replace("|if .*", "")
_LABEL = re.compile(
    rf"(?:^|(?<=[.;,!?|/)\"”–—-])\s+|\s*[(\[]|\s+(?=(?-i:[A-Z])))({_ANY_LABEL})(?: \([^()]{{1,40}}\))?\s*(?::|=| [-–—] )\s*",
    re.I,
)
_PRONOUNS = re.compile(r"\(?\b(she|he|they) ?/ ?(?:her|him|them|they)\b\)?,?", re.I)
_SMALL_WORDS = r"(?:of|the|de|del|la|le|van|von|der|al|el|bin|ibn|di|da|du|and|&|in|mac|ap)"
_LONGEST_NAME_WORDS = 6


def fields(text: str) -> Iterator[tuple[str, str]]:
    """Each labelled part with the kind of its label. What comes before the first has none."""
    pieces = _LABEL.split(text)
    for label, words in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        words = words.strip(" ,;|/-–—")
        if words.count(")") > words.count("(") or words.count("]") > words.count("["):
            words = re.sub(r"[)\]]", "", words, count=1)
        if re.search(r"\w", words):
            yield kind_of(label), words


def kind_of(label: str) -> str:
    section = section_of(label)
    return "cast" if section == "cast" else field_of(label) or ("clue" if section == "clues" else "")


def is_name(text: str, *, loosely: bool = False) -> bool:
    """`loosely` lets in a name without capitals, such as "the night porter"."""
    parts = text.split()
    if not 0 < len(parts) <= _LONGEST_NAME_WORDS or field_of(text) or not re.search(r"[^\W\d_]", text) or "?" in text:
        return False
    if loosely and len(parts) <= 4:
        return True
    return not text.islower() and all(not each.islower() or re.fullmatch(_SMALL_WORDS, each) for each in parts)


def name_and_rest(label: str, rest: str) -> tuple[str, str]:
    """ "Pim, the coat-check boy" is a name and a description."""
    name, _, more = label.partition(", ")
    name = re.sub(r"^[^\w\"“']+", "", name).strip()
    if found := re.match(r"\(([^()]*)\)[\s:,.–—-]*(.*)", rest):
        rest = ", ".join(filter(None, found.groups()))
    return name.title() if name.isupper() and len(name) > 4 else name, ", ".join(filter(None, (more, rest)))


def describe(person: Person, text: str, kind: str = "") -> None:
    """`kind` is that of the label which the text stands under."""
    if pronouns := _PRONOUNS.search(text):
        person.pronoun, text = pronouns[1], _PRONOUNS.sub("", text)
    for own, words in fields(text):
        match own or kind:
            case "want":
                first, *others = sentences(words)
                want, *hidden = re.split(rf"[,;] (?:but |and )?(?={wording('secret').pattern})", first, flags=re.I)
                person.wants.append(re.sub(r"(?i)^to ", "", want).rstrip("."))
                person.secrets += hidden
                _sort_sentences(person, " ".join(others), first_is_public=False)
            case "secret":
                person.secrets.append(words)
            case "knows" | "clue":
                person.knows.append(words)
            case "pronoun":
                person.pronoun = words
            case "about" | "cast" | "":
                _sort_sentences(person, words, first_is_public=bool(own or kind) or not (person.about or person.notes))
            case _:
                person.notes.append(text if own and text.casefold().startswith(own) else words)


def _sort_sentences(person: Person, text: str, *, first_is_public: bool) -> None:
    """Only the first can be a description for the players, since any other may give something away."""
    for at, sentence in enumerate(sentences(text)):
        secret = wording("secret").search(sentence)
        start = _clause_start(sentence, secret.start()) if secret else secret_starts(sentence)
        want = wording("want").search(sentence)
        if want and start is not None and start <= want.start() and secret and secret.end() + 1 >= want.start():
            person.wants.append(_wanted(sentence, want))  # "What she actually wants is…"
        if start is not None:
            person.secrets.append(re.sub(r"^(but|and) ", "", sentence[start:].lstrip(" ,;")))
            if want and want.start() > start and (later := _clause_start(sentence, want.start())) > start:
                person.wants.append(_wanted(sentence, want))
                person.secrets[-1] = sentence[start:later].strip(" ,;")
            sentence = sentence[:start].rstrip(" ,;")
            want = wording("want").search(sentence)
        if want:
            person.wants.append(_wanted(sentence, want))
            sentence = sentence[: _clause_start(sentence, want.start())].rstrip(" ,;")
        if len(sentence) > 1:
            public = at == 0 and first_is_public and not wording("villain").search(sentence)
            (person.about if public else person.notes).append(sentence)


def _wanted(sentence: str, want: re.Match[str]) -> str:
    whole = want[0].casefold().startswith(("will", "would"))
    return re.sub(r"^\W*(is )?(to |for )?", "", sentence[want.start() if whole else want.end() :]).rstrip(".")


def _clause_start(sentence: str, at: int) -> int:
    return max((each.start() for each in re.finditer(r"[,;(]| [-–—] | (?:but|and|who) ", sentence[:at])), default=0)


def set_out(scene: Scene, text: str, kind: str = "") -> None:
    """`kind` is that of the label which the text stands under."""
    for own, words in fields(text):
        match own or kind:
            case "want" if not scene.goal:
                scene.goal, *others = sentences(words)
                scene.notes += others
            case "clue" | "secret":
                scene.clues += [each.strip() for each in words.split("; ")] if "clues" in text.casefold() else [words]
            case "opening":
                scene.opening.append(words.strip('"“”'))
            case "twist":
                scene.twists.append(words)
            case "cast":
                scene.cast.append(words)
            case "place" if re.fullmatch(
                rf"{labels('wording')['scene']} \w+|{labels('wording')['named_scene']}", scene.place, re.I
            ):
                scene.place = words.rstrip(".")[:500]
            case "place":
                scene.notes.append(words)
            case _:
                for sentence in sentences(words):
                    (scene.clues if wording("clue").search(sentence) else scene.notes).append(sentence)
