from curation import restoring
from curation.apply import written
from curation.apply.edits import current_page
from curation.apply.undo import reversal_of
from curation.operations import Action, Operation
from curation.planning import still_stated
from sources.language.terms import name_key
from tenants.errors import Outdated
from wiki.clocks import Moment, in_force
from wiki.models import Answer
from wiki.writing.pages import page_named


def check(operation: Operation) -> None:
    """Raise the reason why an editor's operation cannot be applied to the wiki as it now stands."""
    match operation.action:
        case Action.REMOVE | Action.MOVE if not still_stated(operation.claim):
            raise Outdated("The claim has changed or left the wiki since.")
        case Action.MERGE if current_page(operation.page) == current_page(operation.into):
            raise Outdated("These are one page already.")
        case Action.RENAME:
            other = page_named(name_key(operation.title), is_title=True)
            if other and other != current_page(operation.page):
                raise Outdated(f"Another page is called '{other.title}'. Merge the two instead.")
        case Action.FILE:
            cited = set(Answer.objects.get(pk=operation.answer or 0).claims)
            if cited - set(in_force(Moment.at()).filter(claim__in=cited).values_list("claim", flat=True)):
                raise Outdated("The answer rests on a claim that is no longer in force. Ask again.")
        case Action.REVERT:
            reversal_of(operation)
        case Action.RESTORE:
            restoring.check(operation)
        case Action.JUDGE:
            written.check(operation)
