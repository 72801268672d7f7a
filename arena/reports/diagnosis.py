"""From the evidence of a forfeit to what happened and the likely fix."""

import difflib
import json
import signal
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from arena.players import engines, protocol
from arena.players.faults import Fault, Symptom
from arena.players.logs import Log, last_lines
from arena.players.player import Conditions
from arena.players.text import TEXT
from arena.referee import Fixture, GameRecord
from arena.reports.log_advice import advice_from_log, entry_advice, read_only_advice
from arena.reports.report import Report
from arena.text import printable, shorten
from hegemon_kit.narration import listed
from hegemon_kit.refereed import starts_its_bots
from sandbox.interface import Ending, Limits, Program

_LOG_LINES = 25
_MAX_ACTIONS_SHOWN = 200
_RERUN = (
    "`hegemon rerun` sends it the same messages again, from the site's replay or `play --replays`."
)
_MISSED = {"timeout": "late", "illegal": "not legal"}
_FLUSH = "End each answer with a newline, and flush stdout after it."


def explain(fixture: Fixture, record: GameRecord, seat: int) -> Report:
    """For a game that was played, and so can be run again."""
    where = seat, len(fixture.seats)
    fault, log = record.faults[seat], record.logs[seat]
    return explain_fault(fault, log, fixture.seats[seat].program, fixture.conditions, where, _RERUN)


def missed_in_words(reasons: Mapping[Any, int]) -> str:
    return listed([f"{times:,} {_MISSED[reason]}" for reason, times in reasons.items()])


def explain_defaults(fixture: Fixture, record: GameRecord, seat: int) -> Report:
    """For a seat in `first_misses`."""
    own = [move for move in record.replay.moves[record.replay.opening :] if move.seat == seat]
    reasons = Counter(move.default for move in own if move.default)
    counts = missed_in_words(reasons)
    fault, bot, where = record.first_misses[seat], fixture.seats[seat], (seat, len(fixture.seats))
    first = explain_fault(fault, record.logs[seat], bot.program, fixture.conditions, where)
    summary = f"The default action replaced {reasons.total():,} of its {len(own):,} answers"
    return replace(first, summary=f"{summary}: {counts}. {first.summary}")


def explain_fault(
    fault: Fault,
    whole_log: Log,
    program: Program,
    conditions: Conditions,
    where: tuple[int, int],
    after_a_crash: str = "",
) -> Report:
    """`where` is the seat, and the number of players."""
    (seat, players), log, limits = where, last_lines(whole_log, _LOG_LINES), conditions.limits
    (happened, cure), known = _diagnose(fault, limits), None
    when = "At the start" if fault.move is None else f"At move {fault.move}"
    if starts_its_bots(conditions.rules):  # We know no moves, and can send none again.
        when, after_a_crash = "In the course", ""
    if fault.symptom is Symptom.ENDED:
        if fault.exit.code and not fault.exit.detail:
            cure = f"{cure} {after_a_crash}".strip()
        if fault.move is None and fault.exit.ending is Ending.EXITED and fault.exit.code == 0:
            cure = entry_advice(program) + cure
        known = advice_from_log(log, program, limits)
        cure = known or cure + (read_only_advice(program) if fault.exit.code else "")
    is_mute = fault.symptom in (Symptom.SILENT, Symptom.NO_NEWLINE) or (
        fault.symptom is Symptom.ENDED and fault.exit.ending is Ending.EXITED and not known
    )
    if is_mute and fault.protocol in engines.PROTOCOLS and _was_only_greeted(fault):
        cure = _advise_on_another_protocol(fault, has_spoken=bool(log or fault.reply), usual=cure)
    if fault.move is None and not fault.protocol:
        cure += _advise_an_engine(conditions.game)
    return Report(
        reason=fault.reason.value,
        summary=f"{when} of a {players}-player game, in seat {seat}, the bot {happened}.",
        cure=cure,
        players=players,
        move=fault.move,
        sent=fault.sent,
        answered=shorten(fault.reply, 1000),
        legal=_first(fault.legal),
        log=log,
    )


def _first(legal: tuple[str, ...]) -> list[str]:
    more = len(legal) - _MAX_ACTIONS_SHOWN
    shown = [printable(shorten(action, 200)) for action in legal[:_MAX_ACTIONS_SHOWN]]
    return [*shown, f"and {more:,} more"] if more > 0 else shown


def _diagnose(fault: Fault, limits: Limits) -> tuple[str, str]:
    allowed = f"{fault.allowed_ms:,.0f} ms"
    match fault.symptom:
        case Symptom.SILENT:
            return f"gave no answer within {allowed}", _advise_on_silence(fault)
        case Symptom.NO_NEWLINE:
            return f"wrote no newline within {allowed}, so its line never ended", _FLUSH
        case Symptom.NOT_READING:
            return "was not reading its input", "Read one line from stdin before each answer."
        case Symptom.CLOSED_STDOUT:
            return "closed its stdout", "Keep stdout open until the game ends."
        case Symptom.ENDED:
            return _describe_exit(fault)
        case Symptom.OUT_OF_MEMORY:
            return (
                f"used more than {limits.memory_mib} MiB of memory",
                "Use less memory: limit your search trees and caches. Child processes and files "
                "in $TMPDIR count too.",
            )
        case Symptom.ILLEGAL_ACTION:
            return "chose an action that is not legal", _advise_on_illegal(fault)
        case Symptom.NO_MOVE:
            return (
                "got no legal move from its model",
                "Tell the model more clearly how to answer, or choose a stronger one. Its last "
                f"reply was refused: {_refusal(fault)}.",
            )
        case Symptom.NO_REPLY:
            return (
                "could not ask its model",
                f"{_refusal(fault)}. Shorten the prompt, or ask for shorter replies.",
            )
        case Symptom.AWAY:
            return (
                "sent no answer from its author's machine before its grace was over",
                "Keep it connected until its matches end.",
            )
        case Symptom.REPORTED:
            return (
                f"failed on its author's machine ({fault.reason})",
                "`hegemon connect` prints the details there.",
            )
        case Symptom.WRONG_ID:
            return (
                "answered with a wrong or missing id",
                f'Answer each "decide" once, with its id as a number: {_example(fault)}',
            )
        case Symptom.REFUSED_COMMAND:
            return (
                f"refused the command `{fault.refusal}`",
                "It must take this board size, and every move that Tromp-Taylor rules allow.",
            )
        case Symptom.WRONG_OPTION:
            return "was given options that it does not take", f"{_refusal(fault)}."
        case Symptom.FLOOD:
            return (
                f"wrote more than {protocol.MAX_GAME_BYTES >> 20} MiB to stdout",
                "Write only its answers there, and debugging output to stderr.",
            )
        case Symptom.LONG_LINE:
            return (
                f"wrote a line of more than {protocol.MAX_LINE_BYTES // 1024} KiB to stdout",
                "Write debugging output to stderr, and end each line with a newline.",
            )


def _was_only_greeted(fault: Fault) -> bool:
    return fault.sent == engines.PROTOCOLS[fault.protocol].greeting


def _advise_on_another_protocol(fault: Fault, has_spoken: bool, usual: str) -> str:
    name = fault.protocol.upper()
    verdict = f"It does not speak {name}" if has_spoken else f"It may not speak {name}"
    return (
        f"{verdict}, as it never answered `{fault.sent}`. It may need an argument, such as "
        f'arguments = ["--{fault.protocol}"] in hegemon.toml, or a file that its log names. An '
        f"engine that has only another protocol, such as xboard, cannot play."
    ) + f" {usual}" * (not has_spoken)


def _advise_an_engine(game: str) -> str:
    return "".join(
        f' If it speaks {name.upper()}, add a file hegemon.toml with the line: protocol = "{name}"'
        for name, seat in engines.PROTOCOLS.items()
        if seat.game == game
    )


def _example(fault: Fault) -> str:
    if fault.protocol == TEXT:
        return "the game's rules say"
    if fault.protocol:
        kind = engines.PROTOCOLS[fault.protocol]
        in_play = fault.move is not None
        return f"`{kind.answer_in_play} {fault.legal[0]}`" if in_play else kind.answer_at_start
    if fault.move is None:
        return '{"ready": true}'
    return json.dumps({"id": json.loads(fault.sent)["id"], "action": _offered(fault)[0]})


def _refusal(fault: Fault) -> str:
    return printable(shorten(fault.refusal.rstrip("."), 500))


def _offered(fault: Fault) -> list[object]:
    message = json.loads(fault.sent)
    return message.get("legal") or [message.get("example")]


def _advise_on_silence(fault: Fault) -> str:
    if fault.protocol == TEXT:
        return f"It must read no more than it is sent, and write every line of its answer. {_FLUSH}"
    if fault.protocol:
        hurry = "" if fault.move is None else " It must think less as its time runs low."
        name = fault.protocol.upper()
        return f"An answer in {name} is a line such as {_example(fault)}.{hurry} {_FLUSH}"
    if fault.reply.strip():
        return (
            "Its last line was not read as an answer. An answer is one JSON object alone on its "
            f"line, in UTF-8 and with double quotes: {_example(fault)}"
        )
    if fault.move is None:
        return f'Read stdin a line at a time, and answer "start" with {_example(fault)}. {_FLUSH}'
    return (
        'Time beyond the free "move_ms" comes out of "bank_ms", which each "decide" gives: think '
        f"less as it runs low, and look for an endless loop. {_FLUSH}"
    )


def _advise_on_illegal(fault: Fault) -> str:
    if fault.protocol == TEXT:
        return f"The referee says: {_refusal(fault)}. Debugging output belongs on stderr."
    if fault.protocol:
        return f"Answer with one of the legal moves, as in {_example(fault)}."
    action = (protocol.parse_reply(fault.reply.encode(), "action") or {}).get("action")
    if fault.refusal:
        example = "" if _offered(fault) == [None] else f" A legal answer is: {_example(fault)}"
        return f"The game says: {_refusal(fault)}.{example * (not fault.legal)}"
    if not all(isinstance(one, str) for one in _offered(fault)):
        return (
            f'The action must be one of the values in "legal", of the same type: {_example(fault)}'
        )
    if not isinstance(action, str):
        return f'The action must be one of the strings in "legal": {_example(fault)}'
    close = difflib.get_close_matches(action[:100].lower(), fault.legal, n=1, cutoff=0.85)
    hint = f' Did it mean "{close[0]}"?' if close else ""
    return f'Choose one of the strings in "legal", exactly as it is written.{hint}'


def _describe_exit(fault: Fault) -> tuple[str, str]:
    code = fault.exit.code
    if fault.exit.detail:
        return f"was stopped because {fault.exit.detail}", "Keep within that limit."
    if fault.exit.ending is Ending.SIGNALLED:
        name = signal.Signals(code).name if code in set(signal.Signals) else f"signal {code}"
        return f"was killed by {name}", (
            "Look for a bad index or pointer, endless recursion or a failed assertion."
        )
    if code == 0:
        return "exited before the game was over", (
            f"Keep reading lines until stdin closes, and answer each like {_example(fault)}"
        )
    return f"crashed with exit code {code}", "The end of its log should say why."
