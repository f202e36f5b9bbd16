"""Choosing the chat model, and trying it."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict

from assistant.models.choice import choose
from assistant.models.config import ServerConfig, read_config, save_model
from assistant.models.differences import KINDS
from assistant.web.house import TheHouse
from rules_core.errors import CuecardError

router = APIRouter(prefix="/api/models")


class Wanted(BaseModel):
    """Without a `server`, `name` is builtin, none or a GGUF file."""

    model_config = ConfigDict(str_strip_whitespace=True, str_max_length=2000)

    server: str = ""
    name: str
    url: str = ""
    key: str = ""


@router.get("")
def servers(house: TheHouse) -> dict[str, Any]:
    """Each kind's usual address, and the server in use, without any login or key that is in its address."""
    chosen = None
    with suppress(CuecardError):
        spec = house.models.spec or read_config().model
        if (choice := choose(spec or "none")) and choice.address:
            parts = urlsplit(choice.address.url)
            url = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
            chosen = {"server": spec.partition(":")[0].strip().lower(), "url": url}
    return {"servers": {name: kind.url for name, kind in KINDS.items()}, "chosen": chosen}


@router.post("")
def use(house: TheHouse, wanted: Wanted) -> None:
    if house.busy:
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
    save_model(spec, wanted.server, wanted.url, wanted.key if wanted.server else "")
    house.models.choose(spec)


@router.post("/test")
def test(house: TheHouse) -> dict[str, Any]:
    reply, seconds = house.models.try_out()
    return {"reply": reply, "seconds": round(seconds, 1)}


@router.post("/speech")
def get_speech_ready(house: TheHouse) -> None:
    house.models.transcriber.get_ready()
