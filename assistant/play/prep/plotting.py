"""Plotting a treatment from the genre tables, for when no capable model invents one."""

import re
from random import Random
from string import Template

from assistant.models.loaded import Models
from assistant.play.prep.matching import kinds_of, likeness, named_in, nouns, singular, traits_of
from assistant.play.prep.pitch import Pitch, owned_by, pitch_of
from prompts.genres import Foe, Genre, Pronoun, tables
from prompts.treatment import CastMember, Clue, Epilogue, Lead, Move, ScenePlan, Treatment, Twist

_KEYWORD_WORTH = 0.15  # in the embedder's units, where a good match is about 0.3


def plot_treatment(premise: str, models: Models, seed: int | None) -> Treatment:
    return _Builder(premise, models, Random(seed)).treatment()


def _genre(premise: str, models: Models) -> Genre:
    genres, said = list(tables().genres.values()), set(nouns(premise))
    near = likeness(premise, [genre.about for genre in genres], models)
    scores = [
        score + _KEYWORD_WORTH * len(said & set(nouns(genre.words))) for score, genre in zip(near, genres, strict=True)
    ]
    return genres[scores.index(max(scores))]


def _upper(text: str) -> str:
    return text[:1].upper() + text[1:]


def _head(phrase: str) -> str:
    """A noun phrase without what trails it."""
    return re.split(r",|\s(?:that|who|which|of|with|from|in|on|at|and)\s", phrase)[0]


def _named_foe(pitch: Pitch) -> str:
    """The villain, if the premise sets the lead against one person or creature."""
    head = _head(pitch.thing)
    if pitch.plot != "stop" or not head.startswith("the "):
        return ""
    last = head.split()[-1]
    return head if singular(last) == last.casefold() and named_in(last, tables().kinds) else ""


class _Builder:
    def __init__(self, premise: str, models: Models, rng: Random) -> None:
        self._premise, self._models, self._rng = premise, models, rng
        self._pitch = pitch = pitch_of(premise)
        self._genre = genre = _genre(premise, models)
        self._plot = tables().plots[pitch.plot]
        pronouns: list[Pronoun] = [pitch.pronoun] if pitch.pronoun else list(genre.leads)
        self._pronoun = rng.choice(pronouns)
        self._foe = _named_foe(pitch)
        hero = pitch.name or rng.choice(genre.leads[self._pronoun])

        def other(names: list[str]) -> str:
            return rng.choice([name for name in names if name != hero])

        self._words = {
            "hero": hero,
            "thing": owned_by(pitch.thing, hero) or genre.thing,
            "verb": owned_by(pitch.verb, hero),
            "crew": genre.crew.name,
            "witness": other(genre.witness.names),
            "rival": other(genre.rival.names),
            "villain": self._foe or other(genre.villain.names),
        }
        self._words |= {key.title(): _upper(word) for key, word in self._words.items()}

    def treatment(self) -> Treatment:
        cast = self._cast()
        about = self._fill("$verb" if self._pitch.plot == "task" else "$thing")
        title = re.sub(r"(?<!\S)(?!(?:of|the|an?|in|on|at|to|from|and)\b)\w", lambda first: first[0].upper(), about)
        return Treatment(
            title=_upper(title),
            premise=self._premise,
            genre=self._genre.label,
            style=self._genre.style,
            leads=(self._lead(),),
            cast=cast,
            scenes=tuple(self._scene(number, member.name) for number, member in enumerate(cast)),
            epilogue=Epilogue(won=self._say(self._plot.won), lost=self._say(self._plot.lost)),
        )

    def _fill(self, text: str) -> str:
        return Template(text).substitute(self._words)

    def _say(self, text: str) -> str:
        return _upper(self._fill(text))

    def _lead(self) -> Lead:
        who = self._pitch.who or f"A {self._genre.calling}"
        calling = re.sub(r"^(?:an?|the) ", "", _head(who), flags=re.I)
        kinds = kinds_of(calling, self._models)
        last = "".join(calling.split()[-1:])
        if singular(last) != last.casefold():
            who = f"One of {who[0].lower()}{who[1:]}" if " " in who else f"One of the {who.lower()}"
        own = [gear for name in kinds[:1] if (gear := tables().kinds[name].gear)]
        return Lead(
            name=self._words["hero"],
            pronoun=self._pronoun,
            pitch=f"{_upper(who)}.",
            drive=self._say(self._plot.drive),
            flaw=self._rng.choice(self._genre.flaws),
            traits=traits_of(calling, who, kinds),
            gear=(*own, *self._genre.gear[len(own) :]),
        )

    def _cast(self) -> tuple[CastMember, ...]:
        genre, parts = self._genre, tables().parts
        crew = CastMember(
            name=genre.crew.name,
            rank="extra",
            count=3,
            want="finish the job and leave no witnesses",
            traits={genre.crew.trait: "fighting, grabbing, chasing"},
            moves=tuple(Move(text=text) for text in genre.crew.moves),
            says=tuple(map(self._say, parts.crew_says)),
        )
        witness = CastMember(
            name=self._words["witness"],
            pronoun=genre.witness.pronoun,
            peaceful=True,
            want=genre.witness.fear,
            traits={genre.witness.trait: "remembering, keeping secrets", "Badly Frightened": "pleading, lying"},
            moves=tuple(Move(text=text, stakes="wits") for text in parts.witness_moves),
            says=tuple(map(self._say, self._plot.says)),
        )
        rival = self._opponent("rival", genre.rival, "be free of $villain after one last job", parts.rival_says)
        if not self._foe:
            return crew, witness, rival, self._opponent("villain", genre.villain, self._plot.want, parts.villain_says)
        trait = named_in(self._foe, tables().kinds)[0]
        foe = Foe(names=[], pronoun="they", trait=trait, moves=parts.foe_moves, taunt=parts.foe_taunt)
        return crew, witness, rival, self._opponent("villain", foe, "never be challenged again", parts.villain_says)

    def _opponent(self, rank: str, foe: Foe, want: str, says: list[str]) -> CastMember:
        nerve = "Finds the Weak Spot"
        moves = [Move(text=text, trait=foe.trait) for text in foe.moves]
        return CastMember.model_validate(
            {
                "name": self._words[rank],
                "rank": rank,
                "pronoun": foe.pronoun,
                "want": self._fill(want),
                "gear": foe.gear,
                "traits": {foe.trait: "fighting, getting their way", nerve: "threatening, tempting, lying"},
                "moves": [*moves, Move(text=foe.taunt, stakes="wits", trait=nerve)],
                "says": [self._say(text) for text in says],
            }
        )

    def _scene(self, number: int, member: str) -> ScenePlan:
        setting, plot = self._genre.scenes[number], self._plot
        opening, goal = self._say(setting.sight), self._say(plot.goals[number])
        if number == 0:
            where = owned_by(self._pitch.where, self._words["hero"])
            opening = f"{f'It begins {where}. ' * bool(where)}{opening} {self._say(plot.hook)}"
        if number < len(plot.clues):
            fact = f"{setting.clue} {self._fill(plot.clues[number])}"
        else:
            secret = tables().parts.foe_secret if self._foe else self._genre.villain.secret
            fact = f"{setting.clue} gives it away: {self._fill(secret)}"
            if self._foe:
                # The genre's own villain has manners and pockets that a dragon would not.
                opening = f"{opening.partition('. ')[0]}. {self._say('$villain is here, and has been waiting.')}"
                goal = self._say("$Verb $thing")
        endings = ("$crew are beaten or get away", "$witness talks or refuses", "$rival gives way or wins")
        return ScenePlan(
            place=setting.place,
            goal=goal,
            opening=opening,
            ending=self._fill((*endings, "$villain is beaten or has won")[number]),
            cast=(member,),
            props=setting.props,
            finds=(Clue(name=setting.clue, fact=fact, where=", ".join(setting.props)),),
            twists=(Twist(name=setting.twist[0], beat=setting.twist[1]),),
        )
