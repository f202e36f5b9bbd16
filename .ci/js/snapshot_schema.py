"""Print the JSON Schema of what the server sends to a window."""

import json

from pydantic import BaseModel

from assistant.host.model_choice import ModelStatus
from assistant.host.problems import Problem
from assistant.host.snapshot_types import Activity, Snapshot


class Sent(BaseModel):
    story: Snapshot
    now: Activity
    models: ModelStatus
    trouble: Problem | None


schema = Sent.model_json_schema(mode="serialization")
for model in schema["$defs"].values():
    # Defaults are always sent, and a title would make a type of every field.
    model["required"] = list(model.get("properties", ()))
    for field in model.get("properties", {}).values():
        field.pop("title", None)
print(json.dumps(schema))
