"""Runs atheris on a harness. Further arguments are libFuzzer's, such as -max_total_time=60."""

import sys
import tempfile
from pathlib import Path

import atheris


def fuzz(check, seeds):
    # libFuzzer ends the process itself, so the folder stays, with any input that failed.
    corpus = Path(tempfile.mkdtemp(prefix="hegemon-fuzz-"))
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    defaults = ["-timeout=10", "-rss_limit_mb=512", f"-artifact_prefix={corpus}/"]
    atheris.Setup([sys.argv[0], *defaults, *sys.argv[1:], str(corpus)], check)
    atheris.Fuzz()
