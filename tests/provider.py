"""A stand-in on loopback for a provider of OpenAI's chat completions."""

import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-stand-in-0123456789"


def legal_moves(body):
    listed = re.search(r"(?s)The legal moves:\n(.*?)\n\n", body["messages"][-1]["content"])
    return listed[1].split("\n") if listed else []


def first_legal(body):
    """It plays any game, by the prompt alone."""
    example = re.search(r"One legal action is: (.*)", body["messages"][-1]["content"])
    move = example[1] if example else next(iter(legal_moves(body)), "OK")
    return f"I have thought about it.\nMove: {move}"


def completion(text, finish="stop", usage=(100, 10), **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    counts = dict(zip(("prompt_tokens", "completion_tokens"), usage, strict=False))
    return raw(json.dumps({"choices": [choice], "usage": counts}))


def raw(content, status=200, **headers):
    def send(handler):
        handler.send_response(status)
        given = {name.replace("_", "-"): value for name, value in headers.items()}
        usual = {"Content-Type": "application/json", "Content-Length": len(content.encode())}
        for name, value in (usual | given).items():
            handler.send_header(name, str(value))
        handler.end_headers()
        handler.wfile.write(content.encode())

    return send


def refusal(status, message="No.", **headers):
    return raw(json.dumps({"error": {"message": message}}), status, **headers)


def hang(handler):
    handler.server.closing.wait(30)


def trickle(handler):
    raw("", Content_Length=1000)(handler)
    while not handler.server.closing.wait(0.1):
        handler.wfile.write(b" ")


class StandIn(ThreadingHTTPServer):
    """It sends what `script` holds, in order, and after that whatever `answer` makes."""

    request_queue_size = 256

    def __init__(self, seconds=0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.answer, self.seconds = [], first_legal, seconds
        self.bodies, self.keys, self.times = [], [], []
        self.open = self.most_open = 0
        self.lock, self.closing = threading.Lock(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def listing(self, path, **prices):
        """Writes an operator's list, with one price for both input and output."""
        tables = (
            f'[{name}]\nurl = "{self.url}"\nkey_variable = "HEGEMON_MODEL_KEY"\n'
            f"input_price = {price}\noutput_price = {price}\nreply_tokens = 500\n"
            for name, price in prices.items()
        )
        path.write_text("".join(tables))
        return str(path)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        if not (content := self.rfile.read(int(self.headers["Content-Length"]))):
            return  # its process was killed
        server, body = self.server, json.loads(content)
        with server.lock:
            server.bodies.append(body)
            server.keys.append(self.headers["Authorization"])
            server.times.append(time.monotonic())
            server.open += 1
            server.most_open = max(server.most_open, server.open)
            reply = server.script.pop(0) if server.script else server.answer(body)
        server.closing.wait(server.seconds)
        with server.lock:
            server.open -= 1
        with suppress(ConnectionError):
            (completion(reply) if isinstance(reply, str) else reply)(self)

    def log_message(self, *_):
        pass
