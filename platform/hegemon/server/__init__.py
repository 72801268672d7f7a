"""`hegemon serve`: the web server, the scheduler and the workers under one process."""
