"""Fitting a change to a campaign that has moved on since the change was made."""

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model.base import Record
from starnav.model.campaign import Campaign
from starnav.model.change import Change, Delta
from starnav.model.chart import Lane, Star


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
    deltas = (_rebased(change, delta, campaign.get(delta.id)) for delta in change.deltas)
    fitted = Change(change.label, tuple(delta for delta in deltas if delta.before or delta.after))
    result = campaign.applied(fitted)
    if any(isinstance(before, Star) and key not in result.stars for key, before, _ in fitted.deltas):
        for lane in result.lanes.values():
            if lane.a not in result.stars or lane.b not in result.stars:
                raise _conflict(change, campaign.stars.get(lane.a if lane.b in result.stars else lane.b))
    result.check_lanes(after for *_, after in fitted.deltas if isinstance(after, Lane))
    return fitted, result
