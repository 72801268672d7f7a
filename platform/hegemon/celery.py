"""The Celery application, where `celery -A hegemon worker` looks for it."""

import os

from celery import Celery

from hegemon import environment

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hegemon.settings")

app = Celery("hegemon", include=["hegemon.workers.tasks"])
app.conf.update(
    broker_url=environment.text("REDIS_URL", "redis://localhost"),
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
        # An acknowledgement that Redis is not there to take would cost the worker its one
        # prefetch slot for good, and it would never ask for a task again.
        "ack_emulation": False,
    },
    # A hint is worth no delivery guarantee: the scheduler sends another on its next tick.
    task_publish_retry=False,
    task_ignore_result=True,
    task_default_queue="hegemon",
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
)
