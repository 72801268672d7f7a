"""The back end for hosts without Docker: subprocesses, confined by what the kernel offers."""
