"""A real site in processes of its own, and a person who uses it over HTTP."""

import os
import re
import secrets
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import psycopg
import requests

from sandbox.containers.engine import connect
from sandbox.containers.reaper import OWNER_LABEL
from tests.waiting import wait_until

ROOT = Path(__file__).parents[1]


class Site:
    """Use it as a context manager. Settings are given without their HEGEMON_ prefix."""

    def __init__(self, folder, command=(sys.executable, "-m", "hegemon"), **settings):
        folder.mkdir(exist_ok=True)
        (folder / "output.log").touch()
        self.folder = folder
        self._hegemon = command
        self.data = folder / "data"
        self.url = None
        self._processes = []
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not re.match("DJANGO_|AWS_|HEGEMON_(?!DOCKER_|PIP_)", name)
        }
        settings = {"DATA": self.data, "SANDBOX": "local", "WORKERS": 1} | settings
        self.environment = inherited | {f"HEGEMON_{k}": str(v) for k, v in settings.items()}

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        self.stop()
        if kind is not None:
            print(self.output)

    @property
    def output(self):
        """All that the site's processes have printed."""
        return (self.folder / "output.log").read_text(errors="replace")

    def start(self, *arguments):
        """Start `hegemon ARGUMENTS` and return its process."""
        with (self.folder / "output.log").open("ab") as log:
            process = subprocess.Popen(
                self._command(arguments),
                env=self.environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._processes.append(process)
        return process

    def serve(self, *flags):
        """Start `hegemon serve`, on the same port as before if there was one."""
        port = self.url.rpartition(":")[2] if self.url else 0
        process = self.start("serve", "--port", port, *flags)

        def answers():
            assert process.poll() is None, self.output
            if not self.url and (
                found := re.search(r"Hegemon is at (http://[\w.:]+)", self.output)
            ):
                self.url = found[1]
            with suppress(requests.ConnectionError):
                return self.url and requests.get(f"{self.url}/healthz", timeout=60).ok

        wait_until(answers, seconds=120)
        return process

    def run(self, *arguments, check=True):
        """Run `hegemon ARGUMENTS` to its end."""
        return self._complete(self._command(arguments), self.folder, check)

    def manage(self, *arguments, check=True):
        return self._complete([sys.executable, "manage.py", *arguments], ROOT, check)

    def call(self, function, *arguments):
        """Call "module.function" in a process that has this site's settings."""
        module = function.rpartition(".")[0]
        return self.manage("shell", "-v0", "-c", f"import {module}; {function}(*{arguments!r})")

    def query(self, sql):
        """Run it straight on the site's database, and return the first column of any rows."""
        if url := self.environment.get("HEGEMON_DATABASE_URL"):
            database = psycopg.connect(url, autocommit=True)
        else:
            database = sqlite3.connect(
                self.data / "hegemon.sqlite3", timeout=60, isolation_level=None
            )
        with closing(database):
            cursor = database.execute(sql)
            return [row[0] for row in cursor] if cursor.description else []

    def containers(self):
        return containers_of(self.data)

    def _command(self, arguments):
        return [*self._hegemon, *map(str, arguments)]

    def _complete(self, command, folder, check):
        done = subprocess.run(
            command,
            env=self.environment,
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def add_user(self, name, *flags):
        return Person(self, self.run("user", "add", name, *flags).stdout.splitlines()[-1])

    def stop(self):
        for process in self._processes:
            process.send_signal(signal.SIGTERM)
        for process in self._processes:
            try:
                process.wait(60)
            finally:
                process.kill()


def containers_of(data):
    """A site's, told from any others on the engine by the folder of their bot."""
    with connect() as api:
        return [
            container["Id"]
            for container in api.containers(all=True, filters={"label": OWNER_LABEL})
            if any(Path(each["Source"]).is_relative_to(data) for each in container["Mounts"])
        ]


def family_of(process):
    """It and all of its descendants, parents first."""
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def signal_all(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def wait_until_gone(processes):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    wait_until(lambda: not any(map(is_alive, processes)), seconds=30)


class Browser(requests.Session):
    """Fills in forms as a browser would, cookies and CSRF token included."""

    def __init__(self, url, **attributes):
        super().__init__()
        self.url, self.trust_env = url, False
        vars(self).update(attributes)

    def visit(self, path):
        return self.get(self.url + path, timeout=60)

    def submit(self, page, action=None, files=None, **fields):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.visit(page).text)[1]
        return self.post(
            self.url + (action or page),
            data={"csrfmiddlewaretoken": token, **fields},
            files=files,
            headers={"Origin": self.url},
            timeout=60,
        )

    def sign_up(self, name):
        password = secrets.token_hex(8)
        self.submit("/accounts/signup/", username=name, password1=password, password2=password)
        assert "sessionid" in self.cookies


class Person:
    def __init__(self, site, token):
        self.site, self.token = site, token

    def request(self, method, path, **arguments):
        headers = {"Authorization": f"Bearer {self.token}"}
        url = path if path.startswith("http") else f"{self.site.url}/api/v1{path}"
        response = requests.request(method, url, headers=headers, timeout=60, **arguments)
        assert response.ok, response.text
        return response

    def get(self, path):
        return self.request("GET", path).json()

    def all(self, path):
        """Every item of a list, page after page."""
        items = []
        while path:
            page = self.get(path)
            items, path = items + page["items"], page["next"]
        return items

    def upload(self, name, source, **fields):
        files = {"file": ("main.py", source)}
        return self.request("POST", "/bots", data={"name": name, **fields}, files=files).json()

    def standing(self, bot_id, ladder="2p"):
        table = self.all(f"/ladders/{ladder}/standings")
        return next((line for line in table if line["bot_id"] == bot_id), None)

    def wait_for_rating(self, bot_id, ladder="2p", seconds=120):
        def rated():
            line = self.standing(bot_id, ladder)
            return line if line and line["games"] else None

        return wait_until(rated, seconds)
