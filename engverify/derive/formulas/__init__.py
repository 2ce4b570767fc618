"""Sets the work against the formula book. It only ever finds fault: a formula that is right earns nothing."""

from __future__ import annotations

from engverify.derive.audit.records import Audit
from engverify.derive.formulas.records import Formulas as Formulas
from engverify.derive.work.records import Work
from engverify.model.packet import Packet


def consult_book(packet: Packet, work: Work, audit: Audit) -> Formulas:
    """Imports on use, since a claim with no words needs none of the book."""
    sentences = work.statements.conclusion if work.statements else ()
    has_words = work.pool is not None and (work.pool.is_case or any(sentence.words for sentence in sentences))
    if audit.study is None and not has_words:
        return Formulas()

    from engverify.derive.formulas.from_code import sheet_of_code
    from engverify.derive.formulas.from_text import sheet_of_text
    from engverify.derive.formulas.judging import judge

    if audit.study is not None:
        return judge(sheet_of_code(audit.study, audit))
    return judge(sheet_of_text(packet, work, work.pool)) if work.pool else Formulas()
