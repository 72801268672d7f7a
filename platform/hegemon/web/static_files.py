"""Serves styles and scripts compressed. There is no build step that could do it beforehand."""

import gzip
from functools import lru_cache
from typing import cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile

from hegemon.lib.http import accepts_gzip

_compressed = lru_cache(256)(gzip.compress)


class StaticFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    @staticmethod
    def serve(static_file: StaticFile, request: HttpRequest) -> HttpResponseBase:
        plain = WhiteNoiseMiddleware.serve(static_file, request)
        is_text = request.path.endswith((".css", ".js", ".svg"))
        is_whole = (request.method, plain.status_code) == ("GET", 200)
        if not (is_text and is_whole and accepts_gzip(request)) or "Content-Encoding" in plain:
            return cast(HttpResponseBase, plain)
        with plain.file_to_stream as file:
            content = _compressed(file.read())
        own = {
            "Content-Encoding": "gzip",
            "Content-Length": len(content),
            "Vary": "Accept-Encoding",
        }
        return HttpResponse(content, headers={**plain.headers, **own})
