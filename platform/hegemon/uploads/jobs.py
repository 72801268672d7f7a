from hegemon.bots.models import Check
from hegemon.jobs.kinds import Kind, declare

from .checks import run_check

declare(Kind(Check, run_check, named_by="version__bot"))
