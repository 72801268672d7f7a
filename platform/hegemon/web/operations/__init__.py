"""The status page, the health check and the metrics."""
