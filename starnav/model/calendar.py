"""Dates in a calendar of 365-day years, with no first or last year."""

import math
import re
from bisect import bisect_right

from starnav.model.settings import Settings

MONTHS = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)
MONTH_STARTS = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)


def date_text(settings: Settings, hours: float, *, time: bool = False) -> str:
    """The date at a calendar hour, in the campaign's format. Unknown {fields} stay as typed."""
    days, minute = divmod(math.floor(hours * 60 + 1e-6), 24 * 60)
    years, day = divmod(days + settings.start_day - 1, 365)
    month = bisect_right(MONTH_STARTS, day) - 1
    day_of_month = day - MONTH_STARTS[month] + 1
    fields = {
        "year": str(settings.start_year + years),
        "doy": f"{day + 1:03}",
        "month": MONTHS[month],
        "mon": MONTHS[month][:3],
        "mm": f"{month + 1:02}",
        "day": str(day_of_month),
        "dd": f"{day_of_month:02}",
        "n": str(days + 1),
    }
    date = re.sub(r"\{(\w+)\}", lambda match: fields.get(match[1], match[0]), settings.date_format)
    return f"{date} {minute // 60:02}:{minute % 60:02}" if time else date
