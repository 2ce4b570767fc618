"""A time beside its baseline, and whether the ratio meets its target."""

from __future__ import annotations

from dataclasses import dataclass

HEADING = "| Row | Work | Time | Baseline | Its time | Ratio | Target | Met |\n" + "| --- " * 8 + "|"
MOST_BYTES = 10**9


@dataclass(frozen=True)
class Comparison:
    work: str
    seconds: float
    baseline: str
    baseline_seconds: float
    at_most: float | None = None
    """The target, as a multiple of the baseline's time."""
    peak_bytes: int = 0

    @property
    def ratio(self):
        return self.seconds / self.baseline_seconds

    @property
    def is_missed(self):
        return self.at_most is not None and (self.ratio > self.at_most or self.peak_bytes >= MOST_BYTES)

    def line(self, row):
        ratio, target, met = _multiple(self.ratio), "", ""
        if self.at_most is not None:
            target = f"at most {self.at_most:g}×" if self.at_most >= 1 else f"{1 / self.at_most:g}× faster"
            met = "NO" if self.is_missed else "yes"
        if self.peak_bytes:
            ratio, target = f"{ratio}, {self.peak_bytes / 1e6:.0f} MB", f"{target}, 1 GB"
        cells = (row, self.work, _time(self.seconds), self.baseline, _time(self.baseline_seconds), ratio, target, met)
        return f"| {' | '.join(cells)} |"


def _multiple(ratio):
    return f"{ratio:.1f}×" if ratio >= 1 else f"{1 / ratio:.1f}× faster"


def _time(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
