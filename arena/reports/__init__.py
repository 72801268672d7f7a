"""Tells an author why a bot failed, and how to fix it."""

from .report import Report

__all__ = ["Report"]
