"""Sets the work against the formula book. It only ever finds fault: a formula that is right earns nothing."""

from __future__ import annotations

from engverify.derive.audit.records import Audit
from engverify.derive.formulas.records import Formulas as Formulas
from engverify.derive.work.records import Work
from engverify.model.packet import Packet


def consult_book(packet: Packet, work: Work, audit: Audit) -> Formulas:
    """Imports on use, since a claim needs none of the book unless it has both words and a figure or a formula."""
    sentences = work.statements.conclusion if work.statements else ()
    can_be_faulted = any(each.words for each in sentences) and any(each.mentions for each in sentences)
    if audit.study is None and not (work.pool and (work.pool.is_case or can_be_faulted)):
        return Formulas()

    from engverify.derive.formulas.from_code import sheet_of_code
    from engverify.derive.formulas.from_text import sheet_of_text
    from engverify.derive.formulas.judging import judge

    if audit.study is not None:
        return judge(sheet_of_code(audit.study, audit))
    return judge(sheet_of_text(packet, work, work.pool)) if work.pool else Formulas()
