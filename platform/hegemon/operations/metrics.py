"""Prometheus metrics. They come from the database, so any web process answers for the site."""

from collections.abc import Iterator

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector, CollectorRegistry

from .state import MAX_COUNTED, SiteState


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(_Site())
    return generate_latest(registry)


class _Site(Collector):
    def collect(self) -> Iterator[Metric]:
        state = SiteState()
        yield CounterMetricFamily("hegemon_games", "Games finished.", state.games)
        for name, meaning, value in (
            ("workers", "Workers that are ready to play.", state.workers),
            ("schedulers", "Schedulers, including those on standby.", state.schedulers),
            ("problems", "Problems that the status page names.", len(state.problems)),
            ("ladders_behind", "Ladders whose ratings wait for an update.", state.ladders_behind()),
        ):
            yield GaugeMetricFamily(f"hegemon_{name}", meaning, value)

        jobs = GaugeMetricFamily(
            "hegemon_jobs", f"Jobs, counted up to {MAX_COUNTED}.", labels=["kind", "status"]
        )
        waits = GaugeMetricFamily(
            "hegemon_longest_wait_seconds", "Longest wait of a due job.", labels=["kind"]
        )
        for queue in state.queues:
            for status in ("waiting", "running", "failed"):
                jobs.add_metric([queue.kind, status], getattr(queue, status))
            waits.add_metric([queue.kind], queue.longest_wait_seconds)
        yield from (jobs, waits)
