"""What a bot may be written in, and which model it may ask."""

from collections.abc import Collection

from arena.bundles import prompt_files
from arena.bundles.bundle import Bundle, BundleError, quoted
from sandbox.runtimes import RUNTIMES

PROMPT = prompt_files.RUNTIME
REMOTE = "remote"
"""The runtime of a version that runs on its author's machine. No upload has it."""
TITLES = {name: runtime.title for name, runtime in RUNTIMES.items()} | {PROMPT: "Prompt"}
ENTRIES = {name: runtime.entry for name, runtime in RUNTIMES.items()} | {PROMPT: prompt_files.ENTRY}


def language_of(runtime: str) -> str:
    return "Remote" if runtime == REMOTE else TITLES[runtime]


def admit(bundle: Bundle, languages: Collection[str], models: Collection[str]) -> str:
    """Returns the name of its model, if it has one. Raises BundleError."""
    if bundle.runtime not in languages:
        allowed = ", ".join(TITLES[language] for language in languages)
        what = "only a prompt" if bundle.runtime == PROMPT else f"in {TITLES[bundle.runtime]}"
        raise BundleError(f"This bot is {what}. The contest allows: {allowed}.")
    model = prompt_files.model_of(bundle)
    choice = f"These are allowed here: {', '.join(models)}." if models else "None is allowed here."
    if bundle.runtime == PROMPT:
        prompt_files.read_prompt(bundle)
        if not model and len(models) == 1:
            [model] = models
        elif not model:
            how = f" {prompt_files.HOW_TO_NAME}" * bool(models)
            raise BundleError(f"A prompt needs a model. {choice}{how}")
    if model and model not in models:
        raise BundleError(f"This bot asks the model {quoted(model)}. {choice}")
    return model
