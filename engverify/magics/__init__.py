"""`%verify` and `%%verify`. The engine is imported by the first check, so loading the extension is quick."""

from __future__ import annotations

from collections import ChainMap
from inspect import getdoc
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.magic import needs_local_scope, no_var_expand

from engverify.magics.history import start_recording, stop_recording
from engverify.magics.questions import allow_questions, restore_help
from engverify.model.errors import InputError

if TYPE_CHECKING:
    from engverify.report import Report


def load_ipython_extension(shell: Any) -> None:
    def verify(line: str, cell: str | None = None, local_ns: dict[str, object] | None = None) -> Report | None:
        """Check a claim, a file, a case typed in the cell, or the calculation so far, and return the report.

            %verify w = 5 kN/m; L = 6 m; M = wL²/8 = 22.5 kN·m
            %verify case.md --direct
            %verify calc.ipynb
            %verify
            %verify --prove tests pass and coverage > 80%

            %%verify --blind
            Question: ...
            Evidence: ...
            Conclusion: ...

        A direct check can see the notebook's variables. {{name}} inserts a variable's value into the text.

        Options, before or after the claim:
          --direct, --blind      check here, or in a confined kernel that never sees the reasoning
          --sources DIR          a folder of cited documents (default: ./sources); may be repeated
          --as-quoted            accept a case's quotes of documents that are not in the sources
          --run                  also run a saved notebook or script, in a fresh kernel on a scratch copy
          --prove                prove claims about software by running their commands
          --command COMMAND      with --prove, the command that proves the claim
          --jurisdiction NAME    where the work must comply
          --edition TEXT         an edition that governs, such as "ACI 318-19"; may be repeated
          --budget SECONDS       the time that the blind kernel, a model or --run may take
          --model [VENDOR/NAME]  also send the blind packet to a language model, as a second reviewer
          --doctor [--env]       show which model each role uses, or this machine's health
          --panel                show the report as an interactive panel
          --format text|md|json  show the report in that form instead of its card
          --report [PATH]        save it (default: outputs/<slug>-verification.ipynb)
        """
        if line.strip() in ("--help", "-h"):
            print(getdoc(verify))
            return None

        from engverify.magics.run import run
        from engverify.report.escaping import plain

        is_local = local_ns and local_ns is not shell.user_ns
        try:
            return run(shell, line, cell, ChainMap(local_ns or {}, shell.user_ns) if is_local else shell.user_ns)
        except InputError as error:
            # IPython shows this kind of error with no traceback, and it stops "Run All".
            raise UsageError(plain(str(error))) from None

    decorators: tuple[Any, Any] = (no_var_expand, needs_local_scope)
    for decorate in decorators:
        decorate(verify)
    shell.register_magic_function(verify, magic_kind="line_cell", magic_name="verify")
    for prefix in ("%verify", "%%verify"):
        shell.set_hook("complete_command", _complete, str_key=prefix)
    allow_questions(shell)
    start_recording(shell)


def _complete(shell: object, event: Any) -> list[str]:
    from engverify.magics.arguments import completions

    return completions(shell, event)


def unload_ipython_extension(shell: Any) -> None:
    restore_help(shell)
    stop_recording(shell)
    for magics in shell.magics_manager.magics.values():
        magics.pop("verify", None)
