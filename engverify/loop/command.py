"""`engverify loop`."""

from __future__ import annotations

import json
import os
import shlex
import sys
from argparse import Namespace
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from engverify.loop.arguments import DEFAULT_ROUNDS
from engverify.loop.assessment import Target
from engverify.loop.progress import Journal, Progress, Stop, journal_for
from engverify.loop.protection import Protection
from engverify.loop.repository import Repository
from engverify.loop.rounds import Builder, Loop
from engverify.model.errors import InputError
from engverify.model.pins import Pin
from engverify.options import settings_from
from engverify.proof.claims import Claim, Command, ExitsZero
from engverify.proof.git import ask_git
from engverify.proof.process import termination_as_interrupt
from engverify.proof.project import Project
from engverify.proof.stack import project_root
from engverify.report import Report, saving
from engverify.report.escaping import plain

_GUARDS = ("build", "lint", "tests")


def run(options: Namespace) -> int:
    path = Path(options.target).resolve()
    if not os.path.isfile(path):
        raise InputError(f"{options.target}: no such file")
    if options.report:
        saving.names_a_folder(Path(options.report))  # Refuses a bad name before anything runs.
    repository = Repository.holding(path)
    name = path.relative_to(repository.top).as_posix()
    if ask_git(repository.top, "check-ignore", "--", name):
        raise InputError(f"{options.target}: git ignores it, so a branch cannot hold its repairs")
    target = Target(name, _project(options, path), options.mode, options.timeout_seconds)
    with journal_for(repository.top, name) as journal, termination_as_interrupt():
        progress = _progress(journal, repository, name, options)
        try:
            report = _looped(target, repository, journal, progress, options)
        except KeyboardInterrupt:
            _stop(journal, progress, Stop.USER_INTERRUPT, "run the same command to resume", options)
            raise
        except InputError:
            _abandon_if_unused(journal, repository, progress)
            raise
    _print(Report(report.record, (*report.protected, path)), progress, options)
    return 0 if progress.stop is Stop.TARGET_REACHED else 1


def _looped(target: Target, repository: Repository, journal: Journal, progress: Progress, options: Namespace) -> Report:
    builder = Builder(_located(options.builder, repository, progress.start), options.builder_seconds)
    folders = (folder for folder in target.project.settings.sources if folder.is_relative_to(repository.top))
    sources = [folder.relative_to(repository.top).as_posix() for folder in folders]
    protection = Protection(target.path, (*options.protect, *sources))
    guards = _guards(options, target.project, repository, progress.start)
    tell = partial(_tell, options)
    with repository.worktree(journal.folder, progress.best) as tree:
        standing, stop, why = Loop(target, builder, guards, protection, repository, tree, journal, progress, tell).run()
    _stop(journal, progress, stop, why, options)
    return standing.report


def _project(options: Namespace, target: Path) -> Project:
    """With every path absolute, since the work is done in another folder."""
    settings = settings_from(options)
    prove = replace(settings.prove, folder=settings.prove.folder.resolve())
    sources = tuple(folder.resolve() for folder in settings.sources)
    return Project(replace(settings, sources=sources, prove=prove), project_root(target.parent))


def _progress(journal: Journal, repository: Repository, name: str, options: Namespace) -> Progress:
    saved = None if options.restart else journal.saved()
    if saved and saved.is_unfinished and _is_untouched(saved, repository):
        progress, event = replace(saved, budget=options.rounds or saved.budget, stop=None), "resumed"
        repository.move(progress.branch, progress.best)
    else:
        start = repository.starting_point()
        branch = repository.new_branch(f"engverify/{saving.slug(Path(name).stem)}", start)
        progress, event = Progress(branch, start, options.rounds or DEFAULT_ROUNDS), "started"
    journal.note(progress, event, progress.best, name)
    _tell(options, f"{event.capitalize()} at round {len(progress.rounds) + 1}, on branch {progress.branch}")
    return progress


def _is_untouched(saved: Progress, repository: Repository) -> bool:
    """A branch that the user has since deleted or committed to is theirs."""
    return repository.tip(saved.branch) in (saved.start, *(each.commit for each in saved.kept))


def _abandon_if_unused(journal: Journal, repository: Repository, progress: Progress) -> None:
    """Otherwise the next run would resume from the input that could not be used."""
    if not progress.rounds:
        ask_git(repository.top, "branch", "-D", progress.branch)
        journal.note(progress, "abandoned", progress.start, "the input could not be used")


def _located(command: Command, repository: Repository, commit: str) -> Command:
    """A file named from the working folder is the worktree's copy, or the user's where the worktree has none."""

    def located(word: str) -> str:
        if not os.path.isfile(word) or Path(word).is_absolute():
            return word
        path = Path(os.path.normpath(Path.cwd() / word))
        name = path.relative_to(repository.top).as_posix() if path.is_relative_to(repository.top) else ""
        if not name or not ask_git(repository.top, "rev-parse", "--verify", "--quiet", f"{commit}:{name}"):
            return str(path)
        return word if Path.cwd() == repository.top else f"./{name}"

    program, *arguments = command
    return (located(program) if os.sep in program or "/" in program else program, *map(located, arguments))


def _guards(options: Namespace, project: Project, repository: Repository, commit: str) -> list[Claim]:
    top = repository.top
    given = [(_located(command, repository, commit), top) for command in options.guard or ()]
    commands = given or [each for kind in _GUARDS for each in project.commands(kind)]
    return [
        Claim(
            f"guard: {shlex.join(command)}",
            ExitsZero(command, is_a_test=True),
            folder.relative_to(top) if folder.is_relative_to(top) else Path(),
            Pin("<guard>", 1),
        )
        for command, folder in commands
    ]


def _stop(journal: Journal, progress: Progress, stop: Stop, why: str, options: Namespace) -> None:
    progress.stop = stop
    journal.note(progress, stop, progress.best, why)
    _tell(options, f"Stopped: {stop} ({why}). The result is the branch {progress.branch}")


def _tell(options: Namespace, message: str) -> None:
    print(plain(message), file=sys.stdout if options.format in (None, "text") else sys.stderr, flush=True)


def _print(report: Report, progress: Progress, options: Namespace) -> None:
    if options.format == "json":
        print(json.dumps(report.to_dict() | {"loop": asdict(progress)}))
    else:
        print(report.to_markdown() if options.format == "md" else f"\n{report!r}")
    if options.report is not None:
        print(plain(f"Saved {report.save(options.report)}"), file=sys.stderr)
