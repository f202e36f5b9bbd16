"""Transcription on a server that speaks OpenAI's protocol."""

import io
import math
import re
import time
import wave
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import httpx2
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from assistant.models.choice import choose
from assistant.models.differences import KINDS
from assistant.models.failures import ModelError, explain
from assistant.models.keys import host_of, keys_of
from assistant.models.whisper import SIZES, Word
from rules_core.errors import CuecardError

_SAMPLE_RATE = 16_000
_WAITS = (1, 4, 15)  # seconds before each new try at a server that is busy
_BUSY = (408, 429, 502, 503, 504)
_LONGEST_PROMPT = 400
_LONGEST_WORD_SECONDS = 2


class _Segment(BaseModel):
    text: str
    start: float
    end: float
    avg_logprob: float | None = None


class _Reply(BaseModel):
    text: str
    segments: list[_Segment] | None = None


class _Refused(Exception):
    def __init__(self, response: httpx2.Response) -> None:
        self.status_code = response.status_code
        self.body = response.text[:2000]


class WhisperServer:
    """Sends a passage at a time, which is under 1 MB, so silence is never sent and no upload limit is met."""

    workers = 4
    batch = 1
    # Some models give no times, so a passage must not span a pause in which somebody else may speak.
    longest_pause = 1.0

    def __init__(self, spec: str) -> None:
        choice = choose(spec, job="speech") if spec.partition(":")[0].lower() in KINDS else None
        if choice is None or choice.address is None:
            name = re.split("[@?]|://", spec)[0]  # What follows may be a URL with a key in it.
            raise CuecardError(
                f"There is no speech model {name[:40]!r}. Choose one of: {', '.join(SIZES)}, openai:NAME[@URL]."
            )
        self._choice, self._address = choice, choice.address
        parts = urlsplit(self._address.url)
        self._url = parts._replace(path=parts.path.removesuffix("/audio/transcriptions") + "/audio/transcriptions")
        self._who = f"{choice.name} at {host_of(self._address)}"
        self._format = "verbose_json"

    def read(self, clips: Sequence[NDArray[np.float32]], names: Sequence[str], language: str) -> list[list[Word]]:
        return [self._read(clip, names, language) for clip in clips]

    def _read(self, samples: NDArray[np.float32], names: Sequence[str], language: str) -> list[Word]:
        """The words, spread evenly over their segment, or over the whole if the server gives no times."""
        fields = {"model": self._choice.name, "language": language}
        if prompt := ", ".join(names)[:_LONGEST_PROMPT]:
            fields["prompt"] = prompt.encode(errors="replace").decode()
        try:
            reply = _Reply.model_validate_json(self._ask(_as_wav(samples), fields))
        except ValidationError:
            raise ModelError(f"{self._who} sent something other than a transcription: check its URL.") from None
        except (_Refused, httpx2.HTTPError) as error:
            choice, keys = self._choice, keys_of(self._address)
            kind = replace(choice.kind, key_variable=choice.kind.key_variable or "CUECARD_WHISPER_KEY")
            raise ModelError(explain(error, self._who, kind, choice.timeout, keys, job="speech")) from None
        segments = reply.segments or [_Segment(text=reply.text, start=0, end=len(samples) / _SAMPLE_RATE)]
        return [word for segment in segments for word in _spread(segment)]

    def words(self, samples: NDArray[np.float32], names: Sequence[str]) -> str:
        return "".join(word.text for word in self._read(samples, names, "en"))

    def _ask(self, wav: bytes, fields: dict[str, str]) -> bytes:
        waits = iter(_WAITS)
        while True:
            form = self._format
            response = self._post(wav, {**fields, "response_format": form})
            if response.is_success:
                return response.content
            # The successors of whisper-1 refuse to give timestamps.
            if response.status_code in (400, 422) and form != "json":
                self._format = "json"
            elif response.status_code in _BUSY and (wait := next(waits, None)) is not None:
                time.sleep(wait)
            else:
                raise _Refused(response)

    def _post(self, wav: bytes, fields: dict[str, Any]) -> httpx2.Response:
        return httpx2.post(
            self._url.geturl(),
            data=fields,
            files={"file": ("speech.wav", wav, "audio/wav")},
            headers={"Authorization": f"Bearer {self._address.key}"} if self._address.key else {},
            timeout=self._choice.timeout,
            # Proxy variables must not send elsewhere a recording that is meant for the user's own machines.
            trust_env=self._choice.kind.proxied,
        )


def _as_wav(samples: NDArray[np.float32]) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, _SAMPLE_RATE, 0, "NONE", ""))
        sound.writeframes((samples * 32767).astype("<i2").tobytes())
    return file.getvalue()


def _spread(segment: _Segment) -> Iterator[Word]:
    text = " " + " ".join(segment.text.split())
    pace = max(segment.end - segment.start, 0) / len(text)
    confidence = math.exp(min(segment.avg_logprob or 0, 0))
    # Chinese and Japanese have no spaces, so each of their characters is a word.
    for word in re.finditer(
        r" ?(?:[\u3040-\u9fff][^\w\s]*|[^\s\u3040-\u9fff]+)", text if re.search(r"\w", text) else ""
    ):
        start = segment.start + pace * word.start()
        yield Word(word[0], start, start + min(pace * len(word[0]), _LONGEST_WORD_SECONDS), confidence)
