"""Fitting a change to a campaign that has moved on since the change was made."""

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model.base import Record
from starnav.model.campaign import Campaign
from starnav.model.change import Change, Delta
from starnav.model.references import HangsOn, dangling, marks, referrers
from starnav.progress import paced


class Conflict(StarnavError):
    """A change would overwrite another."""


def _conflict(change: Change, record: Record | None) -> Conflict:
    what = f"“{name}”" if (name := getattr(record, "name", "")) else f"the {type(record).__name__.lower()}"
    return Conflict(f"{change.label}: nothing was changed, because {what} has been edited elsewhere.")


def _rebased(change: Change, delta: Delta, now: Record | None) -> Delta:
    key, before, after = delta
    if now is before or now == before:
        return delta
    if now is None and after is None:
        return Delta(key, None, None)
    if before is None or after is None or now is None or not type(before) is type(after) is type(now):
        raise _conflict(change, now or before)
    ours = {name: getattr(after, name) for name in after.__struct_fields__}
    ours = {name: value for name, value in ours.items() if value != getattr(before, name)}
    if any(getattr(now, name) != getattr(before, name) for name in ours):
        raise _conflict(change, now)
    return Delta(key, now, replace(now, **ours))


def rebased(change: Change, campaign: Campaign) -> tuple[Change, Campaign]:
    """The change as it fits the campaign, and the result. Edits to different fields of a record both stay."""
    deltas = (_rebased(change, delta, campaign.get(delta.id)) for delta in paced(change.deltas))
    fitted = Change(change.label, tuple(delta for delta in deltas if delta.before or delta.after))
    result = campaign.applied(fitted)
    _check_none_stranded(fitted, result)
    hanging = (after for *_, after in paced(fitted.deltas) if after and marks(type(after), HangsOn))
    result.check_references(among=result.of(hanging))
    return fitted, result


def _check_none_stranded(change: Change, result: Campaign) -> None:
    """Refuse to take a record away from under something that has been hung on it meanwhile."""
    gone = {
        key: before
        for key, before, after in paced(change.deltas)
        if before and type(after) is not type(before)
    }
    tables = result.tables()
    for record in referrers(tables, gone.values(), HangsOn):
        for _, key, _ in dangling(tables, type(record), [record]):
            raise _conflict(change, gone.get(key, record))
