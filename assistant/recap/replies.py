"""A model's replies, kept by their prompts so that a recap that is stopped or made again asks nothing twice."""

import hashlib
import json

from assistant.recap.material import Material
from memory import recaps
from rules_core.frozen import Frozen


class Reply(Frozen):
    key: str
    model: str
    seat: str
    text: str


class Replies:
    def __init__(self, material: Material, model: str) -> None:
        self._material, self._model = material, model
        self._known = {each.key: each.text for each in self._saved()}
        self._used: set[str] = set()

    def get(self, prompt: object) -> str | None:
        self._used.add(key := self._key(prompt))
        return self._known.get(key)

    def keep(self, prompts: list[object], texts: list[str]) -> None:
        new = dict(zip(map(self._key, prompts), texts, strict=True))
        self._known |= new
        rows = [Reply(key=key, model=self._model, seat=self._material.seat, text=text) for key, text in new.items()]
        with self._material.file.database.write_transaction():
            # A line may have been struck meanwhile, and its words must not come back.
            if self._material.is_unchanged():
                self._save([*self._saved(), *rows])

    def forget_unused(self) -> None:
        mine = self._model, self._material.seat
        with self._material.file.database.write_transaction():
            self._save([each for each in self._saved() if each.key in self._used or (each.model, each.seat) != mine])

    def _key(self, prompt: object) -> str:
        return hashlib.sha256(json.dumps([self._model, prompt]).encode()).hexdigest()[:24]

    def _saved(self) -> list[Reply]:
        with self._material.file.database.read_transaction() as sql:
            return [Reply.model_validate(each) for each in recaps.read(sql, self._material.source, "replies") or ()]

    def _save(self, replies: list[Reply]) -> None:
        with self._material.file.database.write_transaction() as sql:
            recaps.write(sql, self._material.source, "replies", [each.model_dump() for each in replies])
