from hegemon.jobs.kinds import Kind, declare

from . import comparing
from .models import Comparison

declare(Kind(Comparison, comparing.run, named_by="contest"))
