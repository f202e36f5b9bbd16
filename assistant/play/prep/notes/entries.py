"""What the notes say about one person or one scene, sorted by its labels and wording."""

import re
from collections.abc import Iterator

from assistant.play.prep.notes.found import Person, Scene
from assistant.play.prep.notes.outline import numbered_scene
from assistant.text import sentences
from memory.secret_labels import secret_starts
from prompts.prep_labels import field_of, is_wording, labels, section_of, wording

_ANY_LABEL = "|".join([*labels("fields").values(), labels("sections")["cast"]]).replace("|if .*", "")
_LABEL = re.compile(
    rf"(?:^|(?<=[.;,!?|/)·•\"”–—-])\s+|\s*[(\[]|\s+(?=(?-i:[A-Z])))({_ANY_LABEL})"
    r"(?: \([^()]{1,40}\))?\s*(?::|=| [-–—] )\s*",
    re.I,
)
_SIGNS = {"🔍": "Clue", "🔎": "Clue", "🎯": "Wants", "🤫": "Secret", "🔒": "Secret"}
_BARE_LABEL = re.compile(
    rf"([{''.join(_SIGNS)}])\s*(?:(?i:clue|wants?|secret)\b)?:?|\[((?i:clue|secret|wants?))\]:?"
    r"|\b(SECRET|CLUE|WANTS)\b(?= [a-z\"]| [A-Z][a-z])"
)
_OTHER_LABEL = re.compile(r"\w+:\s")
_PRONOUNS = re.compile(r"\(?\b(she|he|they) ?/ ?(?:her|him|them|they)\b\)?,?", re.I)


def fields(text: str) -> Iterator[tuple[str, str]]:
    """Each labelled part with the kind of its label. What comes before the first has none."""
    return ((kind_of(label), words) for label, words in _labelled(text))


def _labelled(text: str) -> Iterator[tuple[str, str]]:
    pieces = _LABEL.split(_BARE_LABEL.sub(_spelt_out, text))
    for label, words in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        words = words.strip(" ,;|/·•-–—")
        if words.count(")") > words.count("(") or words.count("]") > words.count("["):
            words = re.sub(r"[)\]]", "", words, count=1)
        if re.search(r"\w", words):
            yield label, words


def _spelt_out(label: re.Match[str]) -> str:
    return f" {_SIGNS.get(label[1]) or (label[2] or label[3]).title()}: "


def kind_of(label: str) -> str:
    section = section_of(label)
    return "cast" if section == "cast" else field_of(label) or ("clue" if section == "clues" else "")


def describe(person: Person, text: str, kind: str = "", *, hidden: bool = False) -> None:
    """`kind` is that of the label which the text stands under. Nothing `hidden` goes where the players can read it."""
    abouts, wants = len(person.about), len(person.wants)
    _describe(person, text, kind)
    if hidden:
        person.notes += person.about[abouts:]
        del person.about[abouts:]
    if person.is_lead:  # Their want goes on a sheet that everybody sees.
        marked = wording("secret").search(text)
        ends = [0 if hidden else None, secret_starts(text), marked.start() if marked else None]
        public = text[: min((end for end in ends if end is not None), default=len(text))]
        person.secrets += [each for each in person.wants[wants:] if each not in public]
        person.wants[wants:] = [each for each in person.wants[wants:] if each in public]


def _describe(person: Person, text: str, kind: str) -> None:
    if pronouns := _PRONOUNS.search(text):
        person.pronoun, text = pronouns[1], _PRONOUNS.sub("", text)
    for label, words in _labelled(text):
        own = kind_of(label)
        match own or kind:
            case "want":
                first, *others = sentences(words)
                want, *hidden = re.split(rf"[,;] (?:but |and )?(?={wording('secret').pattern})", first, flags=re.I)
                person.wants.append(re.sub(r"(?i)^to ", "", want).rstrip("."))
                person.secrets += hidden
                _sort_sentences(person, " ".join(others), first_is_public=False)
            case "secret" | "twist":
                person.secrets.append(words)
            case "knows" | "clue":
                person.knows.append(words)
            case "pronoun":
                person.pronoun = words
            case "about" | "cast" | "":
                undescribed = not any(map(str.isalpha, "".join([*person.about, *person.notes])))
                _sort_sentences(person, words, first_is_public=bool(own or kind) or undescribed)
            case _:
                person.notes.append(words if label in ("", "Note") else f"{label}: {words}")


def _sort_sentences(person: Person, text: str, *, first_is_public: bool) -> None:
    """Only the first can be a description for the players, since any other may give something away."""
    for at, sentence in enumerate(sentences(text)):
        secret = wording("secret").search(sentence)
        start = _clause_start(sentence, secret.start()) if secret else secret_starts(sentence)
        if secret and len(sentence[secret.end() :].split()) < 3 and not wording("want").search(sentence):
            start = 0  # "He stole it, and has told nobody."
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
            sentence = sentence[: _clause_start(sentence, want.start())].rstrip(" ,;-")
        if len(sentence) > 1:
            unsure = wording("villain").search(sentence) or _OTHER_LABEL.search(sentence)
            public = at == 0 and first_is_public and not unsure
            (person.about if public else person.notes).append(sentence)


def _wanted(sentence: str, want: re.Match[str]) -> str:
    whole = want[0].casefold().startswith(("will", "would"))
    return re.sub(r"^[\s:,-]*(is )?(to |for )?", "", sentence[want.start() if whole else want.end() :]).rstrip(".")


def _clause_start(sentence: str, at: int) -> int:
    return max((each.start() for each in re.finditer(r"[,;(]| [-–—]+ | (?:but|and|who) ", sentence[:at])), default=0)


def set_out(scene: Scene, text: str, kind: str = "", *, hidden: bool = False) -> None:
    """`kind` is that of the label which the text stands under. Nothing `hidden` goes where the players can read it."""
    for own, words in fields(text):
        match own or kind:
            case "want" | "opening" | "place" if hidden:
                scene.notes.append(words)
            case "want" if not scene.goal:
                scene.goal, *others = sentences(words)
                scene.notes += others
            case "clue" | "secret":
                several = re.search(r"\bclues\b", text, re.I)
                scene.clues += [each for part in sentences(words) for each in part.split("; ")] if several else [words]
            case "opening":
                scene.opening.append(words.strip('"“”'))
            case "twist":
                scene.twists.append(words)
            case "cast":
                scene.cast.append(words)
            case "place" if numbered_scene(scene.place) == "" or is_wording("named_scene", scene.place):
                scene.place = words.rstrip(".")[:500]
            case "place":
                scene.notes.append(words)
            case _:
                for sentence in sentences(words):
                    (scene.clues if wording("clue").search(sentence) else scene.notes).append(sentence)
