"""A whole site in one file, which any later release can open, on either database."""

from .archive import BackupError, Contents
from .restoring import restore
from .saving import back_up

__all__ = ["BackupError", "Contents", "back_up", "restore"]
