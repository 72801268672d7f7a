"""Every import path and name that a release offered and that has since changed.

Each of Hegemon's packages calls `install`, and a bot's copy of the kit includes this file. New code
uses only the new names.
"""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# Old name: new name. A module's row also covers the modules inside it. In a row for a name, which
# has a colon, both modules have today's paths.
OLD_NAMES = {
    "arena.bundles.encodings": "arena.encodings",
    "arena.bundles.members": "arena.bundles.listing",
    "arena.clues": "arena.reports.log_advice",
    "arena.deals": "arena.play.deals",
    "arena.diagnosis": "arena.reports.diagnosis",
    "arena.faults": "arena.play.faults",
    "arena.human": "arena.play.human",
    "arena.logs": "arena.play.logs",
    "arena.protocol": "arena.play.protocol",
    "arena.referee": "arena.play.referee",
    "arena.replay_files": "arena.play.replay_files",
    "arena.rosters": "arena.courses.rosters",
    "arena.scoreboard": "arena.reports.scoreboard",
    "arena.seat": "arena.play.seat",
    "arena.sequential": "engine.statistics.sequential",
    "arena.series": "arena.play.series",
    "arena.stopwatch": "arena.play.stopwatch",
    "arena.ratings.field": "arena.ratings.active_entrants",
    "arena.ratings.scale": "engine.statistics.scale",
    "arena.tournaments.contents": "arena.tournaments.archive_files",
    "arena.tournaments.meetings": "arena.tournaments.cross_table",
    "arena.tournaments.output": "arena.tournaments.output_folder",
    "arena.tournaments.tally": "arena.tournaments.scores",
    "arena.tournaments.submissions": "arena.courses.submissions",
    "arena.wire": "arena.play.pipes",
    "engine.civ.state": "engine.civ.game",
    "hegemon.accounts.adapter": "hegemon.web.accounts.adapters",
    "hegemon.accounts.admin": "hegemon.web.admin.accounts",
    "hegemon.accounts.forms": "hegemon.web.accounts.forms",
    "hegemon.accounts.links": "hegemon.accounts.secret_links",
    "hegemon.accounts.urls": "hegemon.web.accounts.urls",
    "hegemon.accounts.views": "hegemon.web.accounts.views",
    "hegemon.api.description": "hegemon.api.openapi",
    "hegemon.api.pages": "hegemon.api.pagination",
    "hegemon.backends": "hegemon.lib.backends",
    "hegemon.bots.admin": "hegemon.web.admin.bots",
    "hegemon.bots.analysis": "hegemon.queries.analysis",
    "hegemon.bots.analysis.study": "hegemon.queries.analysis.version_analysis",
    "hegemon.bots.browsing": "hegemon.queries.source_files",
    "hegemon.bots.checks": "hegemon.uploads.checks",
    "hegemon.bots.choices": "hegemon.uploads.owner_actions",
    "hegemon.bots.forms": "hegemon.web.bots.forms",
    "hegemon.bots.house": "hegemon.uploads.house_bots",
    "hegemon.bots.progress": "hegemon.queries.upload_progress",
    "hegemon.bots.replays": "hegemon.queries.replay_zips",
    "hegemon.bots.stable": "hegemon.bots.built_bots",
    "hegemon.bots.summaries": "hegemon.queries.bot_summaries",
    "hegemon.bots.uploads": "hegemon.uploads.receiving",
    "hegemon.bots.urls": "hegemon.web.bots.urls",
    "hegemon.bots.views": "hegemon.web.bots.views",
    "hegemon.challenges.forms": "hegemon.web.challenges.forms",
    "hegemon.challenges.urls": "hegemon.web.challenges.urls",
    "hegemon.challenges.views": "hegemon.web.challenges.views",
    "hegemon.contests.forms": "hegemon.web.contests.forms",
    "hegemon.contests.links": "hegemon.contests.personal_links",
    "hegemon.contests.sheets": "hegemon.lib.spreadsheets",
    "hegemon.contests.tick": "hegemon.contests.scheduled_work",
    "hegemon.contests.urls": "hegemon.web.contests.urls",
    "hegemon.contests.views": "hegemon.web.contests.views",
    "hegemon.contests.views.reading": "hegemon.web.contests.views.overview",
    "hegemon.contests.zoned": "hegemon.web.contests.time_zone_forms",
    "hegemon.environment": "hegemon.lib.environment",
    "hegemon.installation": "hegemon.operations.installation",
    "hegemon.jobs.admin": "hegemon.web.admin.read_only",
    "hegemon.ladders.admin": "hegemon.web.admin.ladders",
    "hegemon.ladders.exports": "hegemon.rankings.exports",
    "hegemon.ladders.head_to_head": "hegemon.queries.head_to_head",
    "hegemon.ladders.intervals": "hegemon.web.ladders.interval_chart",
    "hegemon.ladders.matchmaking": "hegemon.rankings.matchmaking",
    "hegemon.ladders.publishing": "hegemon.rankings.publishing",
    "hegemon.ladders.resting": "hegemon.matches.resting",
    "hegemon.ladders.searching": "hegemon.queries.standings_search",
    "hegemon.ladders.tallies": "hegemon.rankings.tallies",
    "hegemon.ladders.templatetags": "hegemon.web.templatetags",
    "hegemon.ladders.templatetags.standings": "hegemon.web.templatetags.standings",
    "hegemon.ladders.tick": "hegemon.rankings.scheduled_work",
    "hegemon.ladders.totals": "hegemon.rankings.totals",
    "hegemon.ladders.urls": "hegemon.web.ladders.urls",
    "hegemon.ladders.views": "hegemon.web.ladders.views",
    "hegemon.matches.admin": "hegemon.web.admin.matches",
    "hegemon.matches.downloads": "hegemon.queries.game_downloads",
    "hegemon.matches.listing": "hegemon.queries.game_lists",
    "hegemon.matches.templatetags": "hegemon.web.templatetags",
    "hegemon.matches.templatetags.seating": "hegemon.web.templatetags.seating",
    "hegemon.matches.urls": "hegemon.web.matches.urls",
    "hegemon.matches.views": "hegemon.web.matches.views",
    "hegemon.matches.watching": "hegemon.web.matches.stored_game_viewer",
    "hegemon.middleware": "hegemon.web.middleware",
    "hegemon.operations.upkeep": "hegemon.operations.housekeeping",
    "hegemon.operations.urls": "hegemon.web.operations.urls",
    "hegemon.operations.views": "hegemon.web.operations.views",
    "hegemon.pages": "hegemon.web.pages",
    "hegemon.pages.banners": "hegemon.web.banners",
    "hegemon.pages.forms": "hegemon.web.forms",
    "hegemon.pages.markdown": "hegemon.lib.markdown",
    "hegemon.pages.templatetags": "hegemon.web.templatetags",
    "hegemon.pages.templatetags.pieces": "hegemon.web.templatetags.parts",
    "hegemon.refusals": "hegemon.lib.refusals",
    "hegemon.repeats": "hegemon.lib.log_filters",
    "hegemon.s3": "hegemon.lib.s3",
    "hegemon.storage": "hegemon.lib.storage",
    "hegemon.times": "hegemon.lib.times",
    "hegemon.tournaments.cross_tables": "hegemon.web.tournaments.cross_tables",
    "hegemon.tournaments.forms": "hegemon.web.tournaments.forms",
    "hegemon.tournaments.listing": "hegemon.queries.tournament_games",
    "hegemon.tournaments.organiser_views": "hegemon.web.tournaments.organiser_views",
    "hegemon.tournaments.pace": "hegemon.tournaments.time_estimates",
    "hegemon.tournaments.reviewing": "hegemon.tournaments.advancing",
    "hegemon.tournaments.templatetags": "hegemon.web.templatetags",
    "hegemon.tournaments.templatetags.scores": "hegemon.web.templatetags.scores",
    "hegemon.tournaments.urls": "hegemon.web.tournaments.urls",
    "hegemon.tournaments.views": "hegemon.web.tournaments.views",
    "hegemon.viewer": "hegemon.web.viewer",
    "hegemon.workers.premises": "hegemon.workers.worker_sandbox",
    "hegemon.workers.setbacks": "hegemon.workers.backoff",
    "hegemon.zips": "hegemon.lib.zips",
    "hegemon_kit.encoding": "engine.civ.kit.encoding",
    "hegemon_kit.messages": "engine.civ.kit.messages",
    "hegemon_kit.sampling": "engine.civ.kit.sampling",
    "hegemon_kit.unseen": "engine.civ.kit.unseen",
    "sandbox.containers.links": "sandbox.containers.connections",
    "sandbox.local.walls": "sandbox.local.confinement",
    "arena.courses.rosters:MOST_BYTES": "arena.courses.rosters:MAX_BYTES",
    "arena.courses.rosters:MOST_STUDENTS": "arena.courses.rosters:MAX_STUDENTS",
    "arena.courses.rosters:LONGEST_CELL": "arena.courses.rosters:MAX_CELL_LENGTH",
    "arena.bundles.streams:MOST_JOINED_STREAMS": "arena.bundles.streams:MAX_JOINED_STREAMS",
    "arena.bundles.unpacking:MOST_INNER_ARCHIVES": "arena.bundles.unpacking:MAX_INNER_ARCHIVES",
    "arena.bundles.junk:by_company": "arena.bundles.junk:by_neighbours",
    "arena.ratings.active_entrants:Field": "arena.ratings.active_entrants:ActiveEntrants",
    "arena.ratings.active_entrants:ActiveEntrants.confusion": (
        "arena.ratings.active_entrants:ActiveEntrants.misorder_risk"
    ),
    "engine.statistics.sequential:WIDEST_GAP": "engine.statistics.sequential:MAX_GAP",
    "arena.tournaments.archive_files:Contents": "arena.tournaments.archive_files:ArchiveFiles",
    "arena.tournaments.archive_files:Unpacked": "arena.tournaments.archive_files:UnpackedArchive",
    "arena.tournaments.archive_files:Zipped": "arena.tournaments.archive_files:ZippedArchive",
    "arena.tournaments.output_folder:Output": "arena.tournaments.output_folder:OutputFolder",
    "arena.tournaments.output_folder:Start": "arena.tournaments.output_folder:SavedStart",
    "arena.tournaments.plan:MOST_DEALS": "arena.tournaments.plan:MAX_DEALS",
    "arena.tournaments.plan:MOST_ENTRIES": "arena.tournaments.plan:MAX_ENTRIES",
    "arena.tournaments.plan:MOST_GAMES": "arena.tournaments.plan:MAX_GAMES",
    "arena.tournaments.plan:MOST_ROUNDS": "arena.tournaments.plan:MAX_ROUNDS",
    "arena.tournaments.plan:Plan.cast": "arena.tournaments.plan:Plan.participants",
    "arena.tournaments.scores:duels": "arena.tournaments.match:pairwise_results",
    "arena.play.pipes:Wire": "arena.play.pipes:BotPipes",
    "arena.play.series:available_cores": "arena.play.referee:available_cores",
    "arena.reports.log_advice:cure_from_log": "arena.reports.log_advice:advice_from_log",
    "engine.civ.kit.unseen:Unseen.mend": "engine.civ.kit.unseen:Unseen.repair",
    "hegemon_kit.bot:play_game": "hegemon_kit.local_games:play_game",
    "hegemon.web:UserRequest": "hegemon.web.shortcuts:UserRequest",
    "hegemon.web:absolute_url": "hegemon.lib.http:absolute_url",
    "hegemon.web:as_download": "hegemon.lib.http:as_download",
    "hegemon.web:login_required": "hegemon.web.shortcuts:login_required",
    "hegemon.web:submitted": "hegemon.web.shortcuts:submitted",
    "hegemon.web.middleware:refusal_response": "hegemon.lib.http:refusal_response",
    "hegemon.bots.sources:let_old_sources_go": "hegemon.uploads.old_sources:prune",
    "hegemon.bots.sources:discard": "hegemon.uploads.old_sources:discard",
    "hegemon.challenges.running:visible_to": "hegemon.access:challenges",
    "hegemon.access:organised_contests": "hegemon.contests.models:Contest.objects.organised_by",
    "hegemon.tournaments.entrants:eligible_bots": "hegemon.access:tournament_bots",
    "hegemon.tournaments.entrants:of_final": "hegemon.contests.finals:frozen_entries",
    "hegemon.tournaments.entrants:of_teams": "hegemon.contests.finals:current_entries",
    "hegemon.tournaments.places:latest_final": "hegemon.contests.final_results:latest_final",
    "hegemon.tournaments.places:final_places": "hegemon.contests.final_results:final_places",
    "hegemon.api.games:Narrowing": "hegemon.api.games:OutcomeFilter",
    "hegemon.api.openapi:sends": "hegemon.api.openapi:returns_file",
    "hegemon.bots.built_bots:BuiltBots.absentee": "hegemon.bots.built_bots:BuiltBots.forfeiting_stand_in",
    "hegemon.bots.built_bots:Stable": "hegemon.bots.built_bots:BuiltBots",
    "hegemon.challenges.running:MOST_DEALS": "hegemon.challenges.running:MAX_DEALS",
    "hegemon.challenges.running:USUAL_DEALS": "hegemon.challenges.running:DEFAULT_DEALS",
    "hegemon.contests.entering:hold_for_the_record": "hegemon.contests.entering:keep_graded_entry",
    "hegemon.contests.entering:still_open": "hegemon.contests.entering:why_still_open",
    "hegemon.contests.grades:Line": "hegemon.contests.grades:GradeLine",
    "hegemon.contests.milestones:MOST_MILESTONES": "hegemon.contests.milestones:MAX_MILESTONES",
    "hegemon.contests.milestones:Trial": "hegemon.contests.milestones:MilestoneStatus",
    "hegemon.contests.milestones:trials": "hegemon.contests.milestones:statuses",
    "hegemon.jobs.models:Job.MOST_STRIKES": "hegemon.jobs.models:Job.MAX_FAILED_ATTEMPTS",
    "hegemon.jobs.models:Job.strike": "hegemon.jobs.models:Job.fail_attempt",
    "hegemon.lib.environment:wrong": "hegemon.lib.environment:invalid_setting",
    "hegemon.lib.log_filters:Repeats": "hegemon.lib.log_filters:RepeatedWarningFilter",
    "hegemon.lib.refusals:who_asks": "hegemon.lib.refusals:client_identity",
    "hegemon.lib.times:respelled": "hegemon.lib.times:replace_times",
    "hegemon.lib.times:spelled": "hegemon.lib.times:as_utc_text",
    "hegemon.matches.resting:MOST_FORFEITS": "hegemon.matches.resting:MAX_FORFEITS",
    "hegemon.operations.failures:MOST_LISTED": "hegemon.operations.failures:MAX_LISTED",
    "hegemon.operations.housekeeping:Upkeep": "hegemon.operations.housekeeping:Housekeeping",
    "hegemon.operations.installation:furnish": "hegemon.operations.installation:add_ladders_and_house_bots",
    "hegemon.operations.installation:one_at_a_time": "hegemon.operations.installation:installation_lock",
    "hegemon.operations.state:MOST_COUNTED": "hegemon.operations.state:MAX_COUNTED",
    "hegemon.operations.state:State": "hegemon.operations.state:SiteState",
    "hegemon.queries.analysis.comparisons:Line": "hegemon.queries.analysis.comparisons:ComparedFigure",
    "hegemon.queries.analysis.findings:LEAST_GAMES": "hegemon.queries.analysis.findings:MIN_GAMES",
    "hegemon.queries.analysis.version_analysis:Play": "hegemon.queries.analysis.version_analysis:PlayFigures",
    "hegemon.queries.analysis.version_analysis:Study": "hegemon.queries.analysis.version_analysis:VersionAnalysis",
    "hegemon.queries.analysis.version_analysis:study": "hegemon.queries.analysis.version_analysis:analyse",
    "hegemon.queries.replay_zips:MOST_GAMES": "hegemon.queries.replay_zips:MAX_GAMES",
    "hegemon.queries.source_files:MOST_BYTES_SHOWN": "hegemon.queries.source_files:MAX_BYTES_SHOWN",
    "hegemon.rankings.exports:pieces": "hegemon.rankings.exports:file_chunks",
    "hegemon.rankings.matchmaking:pair": "hegemon.rankings.matchmaking:queue_matches",
    "hegemon.tournaments.archives:order": "hegemon.tournaments.archives:queue_packing",
    "hegemon.tournaments.brackets:Line": "hegemon.tournaments.brackets:BracketLine",
    "hegemon.tournaments.entrants:Field": "hegemon.tournaments.entrants:Entrants",
    "hegemon.tournaments.running:MOST_IN_TROUBLE": "hegemon.tournaments.running:MAX_FAILING_MATCHES",
    "hegemon.uploads.receiving:Terms": "hegemon.uploads.receiving:UploadTerms",
    "hegemon.web.accounts.forms:MOST_TOKENS": "hegemon.web.accounts.forms:MAX_TOKENS",
    "hegemon.web.admin.read_only:RecordAdmin": "hegemon.web.admin.read_only:ReadOnlyAdmin",
    "hegemon.web.bots.forms:MOST_PASTED": "hegemon.web.bots.forms:MAX_PASTED_LENGTH",
    "hegemon.web.contests.time_zone_forms:MomentField": "hegemon.web.contests.time_zone_forms:LocalTimeField",
    "hegemon.web.contests.time_zone_forms:ZonedForm": "hegemon.web.contests.time_zone_forms:TimeZoneForm",
    "hegemon.web.matches.stored_game_viewer:Showing": "hegemon.web.matches.stored_game_viewer:ViewerContent",
    "hegemon.web.matches.stored_game_viewer:showing": "hegemon.web.matches.stored_game_viewer:viewer_content",
    "hegemon.web.templatetags.standings:Drawing": "hegemon.web.templatetags.standings:StandingsTable",
    "hegemon.web.templatetags.standings:Line": "hegemon.web.templatetags.standings:StandingsLine",
    "hegemon.web.tournaments.cross_tables:MOST_ENTRIES": "hegemon.web.tournaments.cross_tables:MAX_ENTRIES",
    "hegemon.workers.backoff:Backoff.call_for_rest": "hegemon.workers.backoff:Backoff.should_wait",
    "hegemon.workers.backoff:Setbacks": "hegemon.workers.backoff:Backoff",
    "hegemon.workers.tasks:RedisAway": "hegemon.workers.tasks:RedisDown",
    "hegemon.workers.worker_sandbox:Premises": "hegemon.workers.worker_sandbox:WorkerSandbox",
    "hegemon.workers.worker_sandbox:WorkerSandbox.stable": "hegemon.workers.worker_sandbox:WorkerSandbox.built_bots",
    "hegemon_kit.environment:CivEnv": "hegemon_kit.environment:GameEnv",
}

_KIT = "hegemon_kit."
_ENGINE_IN_KIT = "hegemon_kit.engine"


def install() -> None:
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


def share_engine() -> None:
    """Make the kit's `engine` the platform's own, so that each class exists only once."""
    OLD_NAMES[_ENGINE_IN_KIT] = "engine"
    sys.modules[_ENGINE_IN_KIT] = import_module("engine")


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        loader: Any
        if moved := _new_path(name):
            loader = _Alias(moved)
            return ModuleSpec(name, loader)
        if _in_table(name) in _RENAMED_IN and (spec := PathFinder.find_spec(name, path)):
            loader = spec.loader
            loader.exec_module = partial(_run_with_old_names, loader.exec_module)
            return spec
        return None


class _Alias:
    def __init__(self, new_path: str) -> None:
        self._new_path = new_path

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self._new_path)


def _new_path(name: str) -> str | None:
    package = _in_table(name)
    while package and package not in OLD_NAMES:
        package = package.rpartition(".")[0]
    moved = _in_table(name).replace(package, OLD_NAMES[package], 1) if package else None
    return moved and _importable(moved, name)


def _in_table(name: str) -> str:
    """The table calls the engine `engine`, also where only the kit's copy of it exists."""
    is_own_copy = name.startswith(_ENGINE_IN_KIT) and _ENGINE_IN_KIT not in OLD_NAMES
    return name.removeprefix(_KIT) if is_own_copy else name


def _importable(name: str, asked_as: str) -> str:
    in_kit = name.startswith("engine") and asked_as.startswith(_KIT)
    return _KIT + name if in_kit and _ENGINE_IN_KIT not in OLD_NAMES else name


def _run_with_old_names(run: Any, module: ModuleType) -> None:
    """A name in the module is looked up when it is used, as its new home may import this one."""
    run(module)
    prefix = f"{_in_table(module.__name__)}:"
    rows = {
        old.removeprefix(prefix): new for old, new in OLD_NAMES.items() if old.startswith(prefix)
    }

    def look_up(name: str) -> Any:
        if name not in rows:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        path, _, attributes = rows[name].partition(":")
        found = import_module(_importable(path, module.__name__))
        for attribute in attributes.split("."):
            found = getattr(found, attribute)
        return found

    vars(module)["__getattr__"] = look_up
    for name in rows:
        owner, _, member = name.partition(".")
        if member:
            setattr(getattr(module, owner), member, look_up(name))


_RENAMED_IN = {name.partition(":")[0] for name in OLD_NAMES if ":" in name}
