import dataclasses
import json
import math
import re
from collections.abc import Mapping
from typing import Any

Json = dict[str, Any]


def _plain(value: Any) -> Any:
    """Pydantic's models, NumPy's values and dates, with no import of their libraries."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if isinstance(value, Mapping):
        return dict(value)
    for method in ("model_dump", "tolist", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"A {type(value).__name__} cannot be written as JSON. Convert it first.")


def dumps(value: Any, *, ascii_only: bool = True) -> str:
    return json.dumps(
        value, default=_plain, allow_nan=False, ensure_ascii=ascii_only, separators=(",", ":")
    )


def api_fields(fields: Mapping[str, Any]) -> Json:
    """The top level in camelCase, less what is absent: None, or the NaN of an empty pandas cell."""
    return {
        re.sub(r"(?<=[a-z])_([a-z])", lambda match: match[1].upper(), str(name)): value
        for name, value in fields.items()
        if value is not None and not (isinstance(value, float) and math.isnan(value))
    }
