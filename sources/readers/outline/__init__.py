"""The structure that a reader sees and few files mark: numbered clauses, questions, and columns of dos and don'ts.

It is worked out once, from the blocks of any format, so that a document reads alike however it was saved.
"""

from collections.abc import Sequence

from sources.document import Block, Division
from sources.readers.outline.captions import attach_captions
from sources.readers.outline.columns import list_opposed_columns
from sources.readers.outline.footnotes import with_notes_in_place
from sources.readers.outline.headings import with_titles_in_capitals, without_idle_headings
from sources.readers.outline.lead_ins import under_their_lead_ins, with_restarts_nested
from sources.readers.outline.nesting import nest_clauses
from sources.readers.outline.questions import head_answers
from sources.readers.outline.scales import with_scales
from sources.readers.outline.sides import list_under_sides, with_prohibitions_ended
from sources.readers.outline.signatures import with_signatures_skipped
from sources.readers.outline.typed import take_typed_labels


def outlined(blocks: Sequence[Block], parts: Sequence[Division] = ()) -> tuple[Block, ...]:
    blocks = with_signatures_skipped(with_scales(blocks, parts))
    labelled = list_under_sides(take_typed_labels(list_opposed_columns(attach_captions(blocks))))
    headed = with_prohibitions_ended(list(without_idle_headings(list(with_titles_in_capitals(labelled)))))
    nested = under_their_lead_ins(nest_clauses(with_restarts_nested(headed)))
    return tuple(head_answers(with_notes_in_place(nested)))
