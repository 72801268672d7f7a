from hegemon.jobs.kinds import Kind, declare

from .archives import pack
from .models import Archive

declare(Kind(Archive, lambda archive, _bots: pack(archive), named_by="tournament"))
