"""`verify()`: gather a packet, review it, gate the findings, report. The magics and the CLI are shells over this."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path

from engverify import artifacts, gather
from engverify.artifacts import Artifact
from engverify.checks import internal_error
from engverify.model.errors import InputError
from engverify.model.findings import Check, Finding
from engverify.model.notebook import Notebook
from engverify.model.packet import Packet, Variable, encoded
from engverify.model.progress import Stages
from engverify.model.review import Review, timed_out
from engverify.model.stopping import within
from engverify.report import Report
from engverify.report.basis import Basis, Kernel, audited_hash, value_hashes
from engverify.report.freshness import Watch, hash_of, named_in
from engverify.report.quotes import Lines, moved_quotes
from engverify.report.record import Intake, Isolation, Mode, Record
from engverify.report.saving import slug
from engverify.reviewers.calls import ModelCall
from engverify.settings import AnyPath, Settings, load_settings


def verify(
    claim_or_path: AnyPath,
    *,
    mode: str | None = None,
    sources: AnyPath | Iterable[AnyPath] | None = None,
    as_quoted: bool = False,
    jurisdiction: str | None = None,
    editions: str | Iterable[str] | None = None,
    budget: float | None = None,
    run: bool = False,
    model: str | bool | None = None,
    variables: Mapping[str, object] | None = None,
) -> Report:
    """Check a claim, the text of a case, a case file, a notebook or a script.

    `mode` is "direct" or "blind"; unless it is given, a claim is checked directly and a case blind.
    `sources` are the folders that hold cited documents, and `as_quoted` accepts a case's quotes of those that are
    not there. `budget` is the seconds that the review may take, or the replay of a notebook that `run` asks for.
    `model` also sends the blind packet to a language model: "vendor/name", or True for those that are configured.
    `variables`, such as `globals()`, are the values that a direct check may look up. What is not given
    comes from `engverify.toml`.

    Raises `InputError` when the input cannot be used.
    """
    if not isinstance(claim_or_path, str | os.PathLike):
        raise InputError(
            f"verify() takes a claim as text, or a path, not a value of type {type(claim_or_path).__name__}"
        )
    if mode not in (None, *Mode):
        raise InputError(f"mode must be 'direct' or 'blind', not {mode!r}")
    settings = load_settings(
        sources=sources,
        as_quoted=as_quoted,
        jurisdiction=jurisdiction,
        editions=editions,
        budget=budget,
        run=run,
        model=model,
    )
    return verify_artifact(artifacts.from_claim_or_path(claim_or_path), settings, mode, variables)


def verify_artifact(
    artifact: Artifact, settings: Settings, mode: str | None = None, namespace: Mapping[str, object] | None = None
) -> Report:
    is_case = not artifact.notebook and (artifact.is_file or gather.looks_like_case(artifact.text))
    blind = is_case if mode is None else mode == Mode.BLIND
    if blind and artifact.notebook:
        raise InputError(f"{artifact.file}: a blind review never sees code, so it cannot audit a notebook or script")
    replays = settings.run and artifact.notebook is not None
    stages = Stages(2 + replays + len(settings.reviewers))
    if replays and artifact.notebook:
        with stages.next("Starting a kernel", is_slow=True):
            artifact = _replayed(artifact, artifact.notebook, settings.budget)
    options = gather.GatherOptions(
        sources=settings.sources,
        as_quoted=settings.as_quoted,
        jurisdiction=settings.jurisdiction,
        editions=settings.editions,
        documents=settings.documents,
        unit_definitions=settings.unit_definitions,
        variables=() if blind or artifact.notebook else _variables(namespace) or artifact.variables,
    )
    with stages.next("Reading the work and its sources"):
        gathered = _gather(artifact, options, is_case=is_case)
    packet = gathered.packet
    try:
        with stages.next("Running the eight checks"):
            review, isolation = (_review_blind if blind else _review_direct)(packet, settings.budget)
    except InputError as error:
        raise _with_place(error, artifact) from None

    calls, objections = _second_opinions(packet, settings, stages)
    review = replace(review, findings=(*review.findings, *objections))
    moved = moved_quotes(
        review.findings,
        lambda name: _read_again(name, artifact),
        lambda name: hash_of(gathered.source_files[name]) if name in gathered.source_files else "",
    )
    findings = sorted((*review.findings, *moved), key=lambda finding: finding.check)
    question = " ".join(sentence.content for sentence in packet.question.sentences)
    # A case's own text would put its withheld reasoning beside the verdict.
    reviewed = " ".join(sentence.content for sentence in packet.conclusion.sentences) if is_case else ""
    title = gathered.title or question or reviewed or artifact.text.strip() or artifact.file
    watch = _watch(artifact, gathered, namespace, settings.file)
    intake = Intake(
        target=artifact.file if artifact.is_file else title if is_case or artifact.notebook else artifact.text.strip(),
        title=title,
        slug=slug(Path(artifact.file).stem if artifact.is_file else title),
        question=question,
        file=artifact.file,
        cell=artifact.cell,
        sha256=artifact.sha256,
        budget=settings.budget,
        jurisdiction=packet.jurisdiction,
        editions=packet.editions,
        unit_definitions=packet.unit_definitions,
        evidence=packet.evidence,
        withheld_lines=gathered.withheld_lines,
        isolation=isolation,
        notes=artifact.notes,
        packet_sha256=sha256(encoded(packet)).hexdigest(),
        as_quoted=settings.as_quoted,
        source_folders=tuple(map(artifacts.portable_name, settings.sources)),
        source_hashes=tuple((name, watch.files[name][1]) for name in gathered.source_files),
        text=None if artifact.is_file or artifact.notebook else _without_lines(artifact, gathered.withheld_lines),
        first_line=artifact.first_line,
        variables=() if blind or artifact.notebook else watch.variables,
        basis=_basis(artifact, is_replayed=replays),
        model_calls=calls,
    )
    protected = (artifact.path, *gathered.source_files.values(), *settings.sources)
    return Report(
        Record(intake, replace(review, findings=tuple(findings))),
        tuple(path.resolve() for path in protected if path),
        watch,
        partial(_again, artifact, settings, mode, namespace),
    )


def _again(artifact: Artifact, settings: Settings, mode: str | None, namespace: Mapping[str, object] | None) -> Report:
    current = artifacts.from_file(artifact.path) if artifact.is_file and artifact.path else artifact
    return verify_artifact(current, settings, mode, namespace)


def _watch(
    artifact: Artifact, gathered: gather.Gathered, namespace: Mapping[str, object] | None, settings_file: Path | None
) -> Watch:
    paths = {**gathered.source_files, **({settings_file.name: settings_file} if settings_file else {})}
    files = {name: (path.absolute(), hash_of(path)) for name, path in paths.items()}
    if artifact.is_file and artifact.path and artifact.path.is_file():
        files[artifact.file] = artifact.path.resolve(), artifact.sha256
    used = tuple(dict.fromkeys((*artifact.variables, *named_in(artifact.text, gathered.packet.variables))))
    return Watch(files, used if namespace else (), namespace or {})


def _basis(artifact: Artifact, *, is_replayed: bool) -> Basis:
    if artifact.notebook is None or (artifact.is_file and not is_replayed):
        return Basis()
    cells = artifact.notebook.cells
    words = {word for cell in cells if cell.is_code for word in re.findall(r"\w+", cell.source)}
    values = value_hashes(each for cell in cells for each in cell.values if each.name in words)
    if is_replayed:
        return Basis(kernel=Kernel.REPLAY, values=values)
    hashes = tuple(filter(None, (audited_hash(cell.source) for cell in cells)))
    return Basis(artifact.file if artifact.path else "", hashes, Kernel.LIVE, values)


def _without_lines(artifact: Artifact, withheld: tuple[int, ...]) -> str:
    lines = enumerate(artifact.text.split("\n"), start=artifact.first_line)
    return "\n".join("" if number in withheld else line for number, line in lines)


def _replayed(artifact: Artifact, notebook: Notebook, budget: float) -> Artifact:
    from engverify.replay import replayed

    if not artifact.is_file or artifact.path is None:
        raise InputError("--run replays a saved file; save the notebook and name it, as in `%verify calc.ipynb --run`")
    return replace(artifact, notebook=replayed(notebook, artifact.path.parent, budget))


def _gather(artifact: Artifact, options: gather.GatherOptions, *, is_case: bool) -> gather.Gathered:
    if artifact.notebook:
        return gather.gather_notebook(artifact.notebook, options=options)
    read = gather.gather_case if is_case else gather.gather_claim
    return read(artifact.text, file=artifact.file, first_line=artifact.first_line, cell=artifact.cell, options=options)


def _with_place(error: InputError, artifact: Artifact) -> InputError:
    if artifact.file in str(error):
        return error
    line = "" if "\n" in artifact.text.rstrip() else f":{artifact.first_line}"
    return InputError(f"{artifact.file}{line}: {error}")


def _variables(namespace: Mapping[str, object] | None) -> tuple[Variable, ...]:
    if not namespace:
        return ()
    from engverify.variables import copy_variables

    return copy_variables(namespace)


def _review_direct(packet: Packet, budget: float) -> tuple[Review, None]:
    from engverify.review import review

    try:
        return within(budget, partial(review, packet)), None
    except TimeoutError:
        return timed_out(packet, budget), None
    except InputError:
        raise
    except Exception as error:  # A fault of ours blocks the verdict, as it does in a blind kernel.
        return Review((internal_error(Check.CALCULATION, "The review", error),), scope="nothing was checked"), None


def _review_blind(packet: Packet, budget: float) -> tuple[Review, Isolation]:
    from engverify.blind import review_blind

    run = review_blind(packet, budget=budget)
    return run.review, Isolation(run.confinement)


def _second_opinions(packet: Packet, settings: Settings, stages: Stages) -> tuple[tuple[ModelCall, ...], list[Finding]]:
    calls, findings = [], []
    for reviewer in settings.reviewers:
        from engverify.reviewers.consulting import consult

        with stages.next(f"Waiting for {reviewer.model}", is_slow=True):
            call, added = consult(reviewer, replace(packet, variables=()), settings.budget)
        calls.append(call)
        findings += added
    return tuple(calls), findings


def _read_again(name: str, artifact: Artifact) -> Iterator[Lines]:
    if artifact.notebook:
        yield from _cells_again(name, artifact, artifact.notebook)
    elif name != artifact.file:
        return
    elif artifact.is_file and artifact.path and not artifact.path.is_fifo():
        with suppress(OSError, UnicodeDecodeError):  # A file that has gone holds none of its quotes.
            yield _numbered(artifact.path.read_text(encoding="utf-8-sig"))
    else:  # A pipe can be read only once, and a cell's text lives nowhere else.
        yield _numbered(artifact.text, artifact.first_line, artifact.cell)


def _numbered(text: str, first_line: int = 1, cell: int | None = None) -> Lines:
    return {(cell, number): line for number, line in enumerate(text.split("\n"), start=first_line)}


def _cells_again(name: str, artifact: Artifact, notebook: Notebook) -> Iterator[Lines]:
    with suppress(InputError):
        if artifact.is_file and artifact.path and not artifact.path.is_fifo():
            text, digest = artifacts.read_text(artifact.path)
            notebook = notebook if digest == artifact.sha256 else artifacts.as_notebook(text, artifact.file)
        yield {(pin.cell, pin.line): pin.quote for cell in notebook.cells for pin in cell.lines if pin.file == name}
