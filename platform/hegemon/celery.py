"""The Celery application, where `celery -A hegemon worker` looks for it."""

import os

from celery import Celery
from celery.signals import celeryd_init

from hegemon.lib import environment

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hegemon.settings")

_redis_url = environment.text("REDIS_URL")
if _redis_url.startswith("rediss:") and "ssl_cert_reqs=" not in _redis_url:
    # Left to itself, Celery would trust any certificate.
    _redis_url += f"{'&' if '?' in _redis_url else '?'}ssl_cert_reqs=required"

app = Celery("hegemon", include=["hegemon.workers.tasks"])
app.conf.update(
    broker_url=_redis_url or "memory://",
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
        # An acknowledgement that Redis is not there to take would cost the worker its one
        # prefetch slot permanently, and it would never ask for a task again.
        "ack_emulation": False,
    },
    # A hint is worth no delivery guarantee: the scheduler sends another on its next tick.
    task_publish_retry=False,
    task_ignore_result=True,
    task_default_queue="hegemon",
    worker_prefetch_multiplier=1,
    worker_proc_alive_timeout=60,  # the default of 4 s kills a child that a busy machine delays
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
)


@celeryd_init.connect  # type: ignore[untyped-decorator]
def _require_redis(**_: object) -> None:
    if not _redis_url:
        raise SystemExit(
            "Error: a worker needs HEGEMON_REDIS_URL. Without it, `hegemon serve` plays the games."
        )
