from hegemon.jobs.kinds import Kind, declare

from .checks import run_check
from .models import Check

declare(Kind(Check, run_check, named_by="version__bot"))
