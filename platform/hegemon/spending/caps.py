"""Counts every call against the caps of its day. No call is made that could pass one."""

from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
from django.conf import settings
from django.db import models, transaction
from django.db.models import F, Sum
from django.utils import timezone

from arena import cores
from arena.models.accounts import Account, Unavailable, in_dollars
from arena.models.provider import Completion
from hegemon.bots.models import Bot

from .models import HOUSE, PLAY, SITE, OpenCall, PaidCall, Spending

# Games that nobody asked for must leave something for checks, challenges and grades.
_SHARE_FOR_PRACTICE = 0.5
_LOOKS_AT_OPEN_CALLS, _SECONDS_BETWEEN_LOOKS = 60, 1
_SECONDS_AT_A_CAP = 300  # not until midnight, as the operator may raise it
_REPLIES_KEPT = timedelta(days=30)


class Payer(NamedTuple):
    name: str
    is_practice: bool = False

    @classmethod
    def owner_of(cls, bot: Bot, *, is_practice: bool = False) -> Self:
        return cls(HOUSE if bot.is_house else f"team {bot.owner_id}", is_practice)

    @property
    def caps(self) -> dict[str, float]:
        """By the name of each sum that it counts in."""
        own = settings.PLAY_DOLLARS if self.name == PLAY else settings.OWNER_DOLLARS
        share = _SHARE_FOR_PRACTICE if self.is_practice else 1
        return {self.name: share * own} | {SITE: share * settings.SITE_DOLLARS}


class CapReached(Unavailable):
    def __init__(self, payer: Payer, dollars: float) -> None:
        whose = {SITE: "the site's", PLAY: "Play's"}.get(payer.name, "its owner's")
        cap = f"{whose} cap of {in_dollars(payer.caps[payer.name])} a day"
        super().__init__(
            f"The next call to a model may cost {in_dollars(dollars)}, which would pass {cap}"
            f"{' for ladders and practice' * payer.is_practice}. A new day begins at 00:00 UTC.",
            seconds=_SECONDS_AT_A_CAP,
        )
        self.payer = payer.name


class SiteAccount(Account):
    def __init__(self, job: models.Model, payer: Payer, game: int = 0) -> None:
        self._job, self._payer, self._game = _name_of(job), payer, game
        self._open: dict[str, OpenCall] = {}

    @property
    def lock_folder(self) -> Path:
        return settings.DATA / "model-calls"

    def recall(self, call: str) -> Completion | None:
        paid = PaidCall.objects.filter(job=self._job, call=f"{self._game}-{call}")
        for content in paid.values_list("completion", flat=True):
            return msgspec.msgpack.decode(content, type=Completion)
        return None

    def reserve(self, call: str, dollars: float) -> None:
        """Open calls mostly cost far less than they might, so it waits for those."""
        for _ in range(_LOOKS_AT_OPEN_CALLS if dollars else 0):
            if not (full := self._try_to_reserve(call, dollars)):
                return
            cores.rest(_SECONDS_BETWEEN_LOOKS)
        if dollars:
            raise CapReached(self._payer._replace(name=full), dollars)

    def release(self, call: str, *, may_be_billed: bool) -> None:
        if reserved := self._open.pop(call, None):
            with transaction.atomic():
                _add(reserved.day, SITE, reserved.dollars * may_be_billed)  # not the owner's fault
                reserved.delete()

    @transaction.atomic
    def settle(self, call: str, completion: Completion) -> None:
        if reserved := self._open.pop(call, None):
            for name in dict.fromkeys([SITE, self._payer.name]):  # the site's row is the lock
                _add(reserved.day, name, completion.dollars)
            reserved.delete()
        content = msgspec.msgpack.encode(completion)
        paid = PaidCall(job=self._job, call=f"{self._game}-{call}", completion=content)
        PaidCall.objects.bulk_create([paid], ignore_conflicts=True)

    @transaction.atomic
    def _try_to_reserve(self, call: str, dollars: float) -> str:
        """Returns the sum that open calls leave no room in, if there is one."""
        day, caps = today(), self._payer.caps
        _add(day, SITE, 0)
        spent = dict(
            Spending.objects.filter(day=day, payer__in=caps).values_list("payer", "dollars")
        )
        for name, cap in caps.items():
            if spent.get(name, 0) + dollars > cap:
                raise CapReached(self._payer._replace(name=name), dollars)
        held = dict(OpenCall.objects.filter(day=day).values_list("payer").annotate(Sum("dollars")))
        held[SITE] = sum(held.values())
        for name, cap in caps.items():
            if spent.get(name, 0) + held.get(name, 0) + dollars > cap:
                return name
        self._open[call] = OpenCall.objects.create(day=day, payer=self._payer.name, dollars=dollars)
        return ""


def today() -> date:
    return timezone.now().date()


def spent_today(payer: str = SITE) -> float:
    rows = Spending.objects.filter(day=today(), payer=payer)
    return rows.values_list("dollars", flat=True).first() or 0


def forget_replies(job: models.Model) -> None:
    PaidCall.objects.filter(job=_name_of(job)).delete()


def forget_old_calls() -> None:
    PaidCall.objects.filter(paid__lt=timezone.now() - _REPLIES_KEPT).delete()
    OpenCall.objects.filter(day__lt=today() - timedelta(days=2)).delete()


def _name_of(job: models.Model) -> str:
    return f"{job._meta.model_name} {job.pk}"


def _add(day: date, payer: str, dollars: float) -> None:
    row = Spending.objects.filter(day=day, payer=payer)
    if not row.update(dollars=F("dollars") + dollars):
        Spending.objects.bulk_create([Spending(day=day, payer=payer)], ignore_conflicts=True)
        row.update(dollars=F("dollars") + dollars)
