from engverify.library.shelf import Opened, Shelf
from engverify.reading.references import find_references


def said(found):
    """The passage's text, or why there is none."""
    return " ".join(text.content for text in found.passage.sentences) if isinstance(found, Opened) else found.tried


def opened(citation, sources, *more):
    (reference,) = find_references(f"It is so per {citation}")
    return Shelf([sources], *more).open(reference)
