"""The models that bots may ask, from the environment and the operator's list."""

import hashlib
import os
import re
import tomllib
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec

from arena.bundles.sources import read_sample
from hegemon_kit.extras import how_to_install

PREFIX = "model:"
NAME = re.compile(r"\w[\w./:@+-]{0,199}", re.ASCII)
LONGEST_LISTED_NAME = 50
OPEN_CALLS = 16
DEFAULT_TOKENS, MOST_TOKENS = 1_000_000, 100_000_000

LIST, URL, KEY = "HEGEMON_MODELS", "HEGEMON_MODEL_URL", "HEGEMON_MODEL_KEY"
CALLS, SECONDS, TOKENS = "HEGEMON_OPEN_CALLS", "HEGEMON_MODEL_SECONDS", "HEGEMON_MODEL_TOKENS"
_NUMBERS = {CALLS: (OPEN_CALLS, 500), SECONDS: (300, 86_400), TOKENS: (DEFAULT_TOKENS, MOST_TOKENS)}
VARIABLES = (LIST, URL, KEY, *_NUMBERS)
_OURS_TO_SEND = {"model", "messages", "stream", "n", "max_tokens", "max_completion_tokens"}

_Price = Annotated[float, msgspec.Meta(ge=0, le=100_000)]


class InvalidModel(ValueError):
    """The text names the setting, and how to fix it."""


class Model(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """One table of the list. It holds no key, so it is safe to show and to send to a process."""

    input_price: _Price
    output_price: _Price
    """Each is in dollars for a million tokens."""
    name: str = ""
    id: str = ""
    """What its provider calls it."""
    url: str = ""
    key_variable: str = ""
    reply_tokens: Annotated[int, msgspec.Meta(ge=1, le=MOST_TOKENS)] = 4096
    request: dict[str, Any] = {}
    """More fields for each request, such as `temperature`."""

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()

    @property
    def fingerprint(self) -> str:
        """Of all that decides how it plays."""
        terms = msgspec.json.encode([self.id, self.reply_tokens, self.request], order="sorted")
        return hashlib.sha256(terms).hexdigest()

    def dollars(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6


def listed_models() -> dict[str, Model]:
    if not (path := os.environ.get(LIST, "").strip()):
        return {}
    try:
        tables = tomllib.loads(read_sample(Path(path).expanduser()))
    except OSError as error:
        raise InvalidModel(
            f"{LIST} must name a TOML file, and {path} cannot be read: {error.strerror}."
        ) from None
    except ValueError as error:
        raise InvalidModel(f"{path} is not valid TOML: {error}.") from None
    return {name: _listed(name, table, path) for name, table in tables.items()}


def find_model(name: str) -> Model:
    """For a command. Without a list, any name goes to the one endpoint, and has no price."""
    if not NAME.fullmatch(name):
        raise InvalidModel(f"{name[:200]!r} is not a model's name. Write it as its provider does.")
    if not (listed := listed_models()):
        if not os.environ.get(URL, "").strip():
            raise InvalidModel(
                f"No endpoint is set for the model {name}. Set {URL} to an address such as "
                f"http://localhost:8080/v1, and {KEY} if it needs a key."
            )
        listed[name] = _completed(name, Model(input_price=0, output_price=0), URL)
    if name not in listed:
        raise InvalidModel(f"{LIST} has no model {name}. It lists: {', '.join(listed)}.")
    require_client()
    return listed[name]


def require_client() -> None:
    """And the settings that a call would read, so that a mistake in one shows before any game."""
    if not find_spec("openai"):
        raise InvalidModel(f"Models need the package openai. {how_to_install('models')}")
    for variable in _NUMBERS:
        number(variable)


def number(variable: str) -> int:
    default, most = _NUMBERS[variable]
    text = os.environ.get(variable, "").strip() or str(default)
    if not (re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= most):
        raise InvalidModel(f"{variable} must be a whole number from 1 to {most:,}.")
    return int(text)


def _listed(name: str, table: object, path: str) -> Model:
    where = f"In {path}, the model [{name}]"
    if not NAME.fullmatch(name) or len(name) > LONGEST_LISTED_NAME:
        raise InvalidModel(
            f"{where} needs a name of at most {LONGEST_LISTED_NAME} letters, digits and hyphens. "
            "Give its provider's own name as `id`."
        )
    try:
        model = msgspec.convert(table, Model)
    except msgspec.ValidationError as error:
        raise InvalidModel(
            f"{where} is wrong: {error}. Each model is a table with `input_price` and "
            '`output_price`. A name with a dot needs quotes, as in ["small-1.5"].'
        ) from None
    if ours := _OURS_TO_SEND.intersection(model.request):
        raise InvalidModel(f"{where} has `{min(ours)}` in `request`. Hegemon sets it: remove it.")
    if not re.fullmatch(r"([A-Z_][A-Z0-9_]*)?", model.key_variable):
        raise InvalidModel(
            f"{where} must have as its `key_variable` the name of an environment variable, such "
            "as OPENAI_API_KEY. The key itself never goes in this file."
        )
    return _completed(name, model, f"{where} needs a `url`, or else {URL}. It")


def _completed(name: str, model: Model, subject: str) -> Model:
    usual = os.environ.get(URL, "").strip()
    url = model.url or usual
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or "@" in parts.netloc or parts.query:
        raise InvalidModel(
            f"{subject} must be an address such as http://localhost:8080/v1, with no key in it."
        )
    return msgspec.structs.replace(
        model,
        name=name,
        id=model.id or name,
        url=url.rstrip("/").removesuffix("/chat/completions"),
        key_variable=model.key_variable or KEY * (url == usual),  # never another endpoint's key
    )
