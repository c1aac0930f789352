from dataclasses import dataclass, field
from typing import Any

from ._json import Json


@dataclass(frozen=True)
class Case:
    """A case of a dataset. `case["expectedTools"]` reads any field by its name in an eval file."""

    id: str
    task: str
    expected: str | None
    messages: list[Json]
    vars: Json
    context: str | list[str] | None
    tags: list[str]
    metadata: Json
    spec: Json = field(repr=False)

    @classmethod
    def from_spec(cls, spec: Json) -> "Case":
        return cls(
            id=spec["id"],
            task=spec["task"],
            expected=spec.get("expected"),
            messages=spec.get("messages", []),
            vars=spec.get("vars", {}),
            context=spec.get("context"),
            tags=spec.get("tags", []),
            metadata=spec.get("metadata", {}),
            spec=spec,
        )

    def __getitem__(self, name: str) -> Any:
        return self.spec[name]
