"""Choosing the chat model, and trying it."""

from typing import Any

from fastapi import APIRouter

from assistant.host import model_choice
from assistant.web.requests import TheHost

router = APIRouter(prefix="/api/models")


@router.get("")
def servers(host: TheHost) -> dict[str, Any]:
    return model_choice.servers(host)


@router.post("")
def use(host: TheHost, wanted: model_choice.Wanted) -> None:
    model_choice.use(host, wanted)


@router.post("/test")
def test(host: TheHost) -> dict[str, Any]:
    return model_choice.try_out(host)


@router.post("/speech")
def get_speech_ready(host: TheHost) -> None:
    model_choice.get_speech_ready(host)
