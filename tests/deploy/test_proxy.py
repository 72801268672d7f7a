"""The settings and the nginx configuration that the manual gives for a public site."""

import base64
import random
import secrets
import signal
import socket
import subprocess

import pytest

from tests import bots
from tests.servers import Server, free_port
from tests.services import program
from tests.site import ROOT, Browser, Site

_MAIN = """\
daemon off; master_process off; pid pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp;
    fastcgi_temp_path tmp; scgi_temp_path tmp; uwsgi_temp_path tmp;
    include site.conf;
}
"""


class Nginx(Server):
    stop_signal = signal.SIGTERM

    def __init__(self, upstream):
        super().__init__()
        self.upstream, self.url = upstream, f"https://localhost:{self.port}"
        self.plain_url = f"http://127.0.0.1:{free_port()}"

    def prepare(self):
        request = (
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost "
            "-addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
        )
        command = [program("openssl", "Debian's openssl"), *request.split()]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        configuration = (ROOT / "deploy/nginx.conf").read_text()
        for example, ours in {
            "listen 80": f"listen {self.plain_url.removeprefix('http://')}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "/etc/letsencrypt/live/bots.example.org": str(self.folder),
            "https://bots.example.org": self.url,
            "http://127.0.0.1:8000": self.upstream,
        }.items():
            assert example in configuration
            configuration = configuration.replace(example, ours)
        (self.folder / "site.conf").write_text(configuration)
        (self.folder / "nginx.conf").write_text(_MAIN)

    def command(self):
        nginx = program("nginx", "Debian's nginx-light", ["/usr/sbin"])
        return [nginx, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def browser(self):
        return Browser(self.url, verify=str(self.folder / "fullchain.pem"))


def test_the_deployment_checks_are_clean(tmp_path):
    site = Site(tmp_path, PUBLIC_URL="https://bots.example.org", TRUSTED_PROXIES=1)
    assert "no issues (0 silenced)" in site.manage("check", "--deploy").stdout


@pytest.mark.services
def test_the_site_works_behind_nginx_with_tls(tmp_path):
    upstream, token = f"http://127.0.0.1:{free_port()}", secrets.token_hex(32)
    with Nginx(upstream) as nginx:
        public = {"PUBLIC_URL": nginx.url, "TRUSTED_PROXIES": 1, "METRICS_TOKEN": token}
        with Site(tmp_path, **public, SIGNUPS_PER_HOUR=1) as site:
            site.url = upstream
            site.serve("--workers", 0)
            assert f"one-time link: {nginx.url}/" in site.output

            ada = nginx.browser()
            ada.sign_up("ada")
            assert all(cookie.secure for cookie in ada.cookies)
            assert "max-age" in ada.visit("/").headers["Strict-Transport-Security"]
            assert ada.visit("/static/site/site.css").ok
            assert ada.visit("/api/v1/ladders?limit=1").json()["next"].startswith(nginx.url)

            # Larger than nginx lets through by default.
            weights = base64.b64encode(random.randbytes(2**21)).decode()
            source = bots.source(before=f"WEIGHTS = {weights!r}")
            page = ada.submit("/bots/new/", name="heavy", files={"file": ("main.py", source)})
            assert page.url.startswith(f"{nginx.url}/bots/")
            assert site.query("SELECT name FROM bots_bot WHERE name = 'heavy'")

            for plain in (nginx.plain_url, upstream):
                reply = ada.get(f"{plain}/rules/", allow_redirects=False, timeout=60)
                assert reply.headers["Location"].startswith("https://")
            scrape = {"Authorization": f"Bearer {token}"}
            assert "hegemon_workers" in ada.get(f"{upstream}/metrics", headers=scrape).text

            # What a visitor says about their own address does not earn them a fresh limit.
            second = nginx.browser()
            second.headers["X-Forwarded-For"] = "192.0.2.1"
            assert second.submit("/accounts/signup/", username="ben").status_code == 429
