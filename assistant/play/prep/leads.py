"""A lead from one sentence."""

import re
from string import capwords
from typing import TYPE_CHECKING

from pydantic import ValidationError

from assistant.limits import Limits
from assistant.models.failures import ModelError
from assistant.play.prep.drafts import one_line
from assistant.play.prep.steps import Steps, joined
from assistant.play.prep.whole_story import HookedLead
from assistant.progress import Progress, Step
from assistant.text import capitalised
from prompts.story_steps import start
from prompts.template import template
from prompts.treatment import Lead, Treatment

if TYPE_CHECKING:
    from assistant.models.chat import Chat

UNNAMED = "The newcomer"

_LONGEST = 300
_LONGEST_TRAIT = 60
_OWN_NAME = re.compile(r"(?!(?:An?|The|I|My)\b)((?:[^\W\d_a-z][\w'’.-]* ?){1,4}?)(?:[,:]|\s[-–—]|\sis\s|\s\(|$)")


def check_sentence(sentence: str) -> str:
    return one_line(sentence, "lead", _LONGEST, "Nell Okoro, a diver who wants her brother's boat back")


def name_in(sentence: str) -> str:
    """The name that a sentence about a lead begins with, if it does."""
    return found[1].strip(" .")[:100] if (found := _OWN_NAME.match(sentence)) else ""


def lead_from(sentence: str, plan: Treatment, chat: "Chat | None", progress: Progress) -> Lead:
    """`plan` gives only what the players know. With no model, the sentence is the lead's pitch and drive."""
    limits = Limits(plan)
    request = f"Premise: {limits.keep(f'{plan.title}. {plan.premise}')}\nThe main character: {sentence}"
    name = name_in(sentence)
    try:
        if chat and chat.capable:
            progress(Step("Writing your lead"))
            reply = chat.structured("lead", template("lead").messages(request), HookedLead, max_tokens=500)
            lead = reply.as_lead().model_copy(update={"pitch": sentence, "hook": limits.keep(reply.hook)})
            return lead.model_copy(update={"name": name}) if name else lead
        if chat:
            return _in_steps(Steps(chat, request, limits), sentence, name, progress)
    except (ModelError, ValidationError) as error:
        why = error if isinstance(error, ModelError) else "The model's lead did not fit on a sheet."
        progress(Step(f"{why} This lead is made without the model."))
    rest = sentence.removeprefix(name).strip(" ,:-–—()").removeprefix("is ")
    return Lead(name=name or UNNAMED, pitch=sentence, drive=capitalised(rest), hook=f"{sentence.rstrip('.')}.")


def _in_steps(steps: Steps, sentence: str, name: str, progress: Progress) -> Lead:
    if name:
        steps.add(start("lead"), name)
    name = name or steps.name(start("lead"))
    lengths, said = {"drive": 8, "flaw": 4, "skills": 12, "gear": 3, "hook": 12}, dict[str, str]()
    for step, most in lengths.items():
        progress(Step("Writing your lead", len(said), len(lengths)))
        said[step] = steps.write(start("want" if step == "drive" else step, lead=name, name=name), most)
    progress(Step("Writing your lead", len(said), len(lengths)))
    return Lead(
        name=name[:100],
        pronoun=pronoun_in(sentence, *said.values()),
        pitch=sentence,
        drive=capitalised(said["drive"]),
        flaw=capitalised(said["flaw"]),
        traits=traits_in(said["skills"]),
        gear=(item_in(said["gear"]),),
        hook=f"{joined(name, said['hook'])}.",
    )


def traits_in(skills: str) -> dict[str, str]:
    listed = (each.strip(" .") for each in re.split(r"[,;/]|\d[.)]", skills))
    names = [re.sub(r"^(and )?(an? )?", "", each)[:_LONGEST_TRAIT] for each in listed if any(map(str.isalpha, each))]
    return {capwords(name): name.lower() for name in names[:3]}


def item_in(carried: str) -> str:
    """The thing itself, without what is said of it."""
    thing = re.split(r"(?<=\w), (?=\w+ (?:\w+ ){2}|\w+ (?:by|with|in|on|from)\b)| (?:that|which) ", carried)[0]
    return capitalised(re.sub(r"(?i)^(an?|the|her|his|their) ", "", thing))[:100]


def pronoun_in(*texts: str) -> str:
    """Texts about one person, which may go on to mention others."""
    found = re.search(r"\b(?:(she|her|herself|woman)|(he|his|himself|man))\b", " ".join(texts), re.I)
    return "they" if not found else "she" if found[1] else "he"
