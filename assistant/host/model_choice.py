"""Choosing the chat model, and trying it."""

import os
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict

from assistant.host.host import Host
from assistant.host.problems import Wording
from assistant.models.choice import FORMS, choose, origin_of
from assistant.models.config import ServerConfig, config_path, read_config, save_model
from assistant.models.differences import KINDS
from assistant.models.warming import State, WarmingModels
from assistant.progress import Step
from rules_core.errors import CuecardError
from rules_core.frozen import Frozen

MODEL_FORMS = FORMS  # the ways of naming a chat model, in words


class Wanted(BaseModel):
    """Without a `server`, `name` is builtin, none or a GGUF file."""

    model_config = ConfigDict(str_strip_whitespace=True, str_max_length=2000)

    server: str = ""
    name: str
    url: str = ""
    key: str = ""


class ModelStatus(Frozen):
    state: State
    name: str | None
    error: str
    step: Step | None


def watched_host(model: str | None, whisper: str | None) -> Host:
    """A host whose models load in the background, and can be changed."""
    return Host(WarmingModels(model, whisper), watched=True)


def check_choice(spec: str) -> None:
    choose(spec)


def load(host: Host) -> None:
    """Fetch and start the models that play needs, now."""
    _ = host.models.chat, host.models.embedder


def status(host: Host, wording: Wording) -> ModelStatus:
    state, name, error, step = _changeable(host).status
    return ModelStatus(state=state, name=name, error=error.worded(wording) if error else "", step=step)


def servers(host: Host) -> dict[str, Any]:
    """Each kind's usual address, and the server in use, without any login or key that is in its address."""
    chosen = None
    with suppress(CuecardError):
        spec = _changeable(host).spec or read_config().model
        if (choice := choose(spec or "none")) and choice.address:
            parts = urlsplit(choice.address.url)
            url = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
            chosen = {"server": spec.partition(":")[0].strip().lower(), "url": url}
    return {"servers": {name: kind.url for name, kind in KINDS.items()}, "chosen": chosen}


def use(host: Host, wanted: Wanted) -> None:
    if host.busy:
        raise CuecardError("Cuecard is writing a move. Choose the model when it has finished.")
    if not wanted.name:
        raise CuecardError("Give the model's name.")
    spec, config = wanted.name, read_config()
    if wanted.server:
        spec = f"{wanted.server}:{wanted.name}{f'@{wanted.url}' * bool(wanted.url)}"
        config.servers |= {wanted.server: ServerConfig(url=wanted.url, key=wanted.key)} if wanted.key else {}
    choice = choose(spec, config)
    if choice and not choice.address:
        spec = choice.name  # A file's path has to mean the same from any folder.
    url = choice.address.url if choice and choice.address else ""
    key = wanted.key if wanted.server else ""
    withheld = ""
    if url and os.environ.get("CUECARD_API_KEY") and (key or origin_of(url) != _server_in_use(_changeable(host).spec)):
        # That key was set for another server. This is saved, so that the next start does not send it either.
        withheld = origin_of(url)
        config.api_key_not_for.append(withheld)
        choose(spec, config)  # Fails before anything is saved, if the server has to have a key.
    save_model(spec, wanted.server, url, key, withheld)
    if withheld and withheld not in read_config().api_key_not_for:
        raise CuecardError(
            f"CUECARD_API_KEY may be for another server, and nothing can be saved in {config_path()}. "
            "Start Cuecard with --model to use this one."
        )
    _changeable(host).choose(spec)


def _server_in_use(spec: str | None) -> str:
    with suppress(CuecardError):
        if (choice := choose(spec)) and choice.address:
            return origin_of(choice.address.url)
    return ""


def try_out(host: Host) -> dict[str, Any]:
    reply, seconds = _changeable(host).try_out()
    return {"reply": reply, "seconds": round(seconds, 1)}


def get_speech_ready(host: Host) -> None:
    from assistant.recordings.speech.transcriber import transcriber_of

    transcriber_of(host.models).get_ready()


def _changeable(host: Host) -> WarmingModels:
    if not isinstance(host.models, WarmingModels):
        raise TypeError("Only a watched_host can change its models.")
    return host.models
