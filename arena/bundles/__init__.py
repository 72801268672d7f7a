"""Turns an upload, however it was packed, into one clean folder with a known entry."""

from .bundle import Bundle, BundleError, BundleLimits
from .packing import pack
from .unpacking import unpack, unpack_file

__all__ = ["Bundle", "BundleError", "BundleLimits", "pack", "unpack", "unpack_file"]
