from hegemon.jobs.kinds import Kind, declare

from . import copy_search
from .models import Comparison

declare(Kind(Comparison, copy_search.run, named_by="contest"))
