"""How to install what an optional feature needs."""

# As in pyproject.toml. Hegemon is not on PyPI, so its own name there could be a stranger's package.
EXTRAS = {
    "gymnasium": '"gymnasium>=1"',
    "models": '"openai>=2"',
    "openspiel": '"open_spiel>=2.0.2,<3"',
    "pettingzoo": '"gymnasium>=1" "pettingzoo>=1.25"',
    "postgres": '"psycopg[binary]>=3.2"',
    "s3": '"django-storages[s3]>=1.14.6" "boto3>=1.36"',
    "tune": '"optuna>=4"',
}
_NOT_FOR_NEWER_PYTHONS = ("openspiel", "pettingzoo")


def how_to_install(extra: str) -> str:
    python = " (on Python 3.14 or older)" if extra in _NOT_FOR_NEWER_PYTHONS else ""
    return f"Install it{python} with: pip install {EXTRAS[extra]}"
