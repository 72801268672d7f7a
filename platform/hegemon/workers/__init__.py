"""The processes behind the site: workers do jobs, and the scheduler ticks."""
