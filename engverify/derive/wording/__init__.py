"""What the words of a conclusion assert, clause by clause. Its numbers are judged elsewhere."""

from engverify.derive.wording.judge import judge_wording
from engverify.derive.wording.records import Clause, Fit, Kind, Obligation, Premise, Wording
from engverify.derive.wording.remarks import UNSAID
from engverify.derive.wording.vocabulary import warm_up

__all__ = ["UNSAID", "Clause", "Fit", "Kind", "Obligation", "Premise", "Wording", "judge_wording", "warm_up"]
