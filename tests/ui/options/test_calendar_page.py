import pytest

from starnav.model.calendar import year_days
from starnav.model.settings import Month
from tests.ui.options.test_options import open_options


def type_months(gm, form, *lines):
    form.type("Months (name: days)", "", "")
    for line in lines:
        gm.type(line)
        gm.keys("Return")
    gm.keys("Tab")


def test_own_months_rename_the_dates_and_can_be_taken_back(editing):
    gm = editing(now=45 * 24, start_day=300)
    form = open_options(gm, "Calendar")
    type_months(gm, form, "Thaw: 40", "High Sun 50 days", "Moon 3, 10")
    months = Month(name="Thaw", days=40), Month(name="High Sun", days=50), Month(name="Moon 3", days=10)
    assert (gm.on_disk.settings.months, gm.map.settings.now) == (months, 45 * 24)
    assert form.inputs["Days in a year"].text() == "100"
    assert form.inputs["Today reads"].text() == "5 Hig 3201"
    form.type("Today", "2 thaw")
    assert form.inputs["Today reads"].text() == "2 Tha 3202"
    form.type("Start day (of the year)", "101")
    assert "from 1 to 100" in gm.notices[-1]
    type_months(gm, form)
    assert gm.map.settings.months == ()


@pytest.mark.parametrize(
    ("days", "last"), [(400, ("December", 66)), (59, ("February", 28)), (1, ("January", 1))]
)
def test_the_last_month_takes_up_a_new_length_of_year(editing, days, last):
    gm = editing()
    open_options(gm, "Calendar").type("Days in a year", str(days))
    month = gm.map.settings.months[-1]
    assert (year_days(gm.map.settings), (month.name, month.days)) == (days, last)


@pytest.mark.parametrize(
    ("line", "reason"), [("Frost", "Line 2"), ("Frost: 0", "Line 2"), ("THAW: 3", "repeats")]
)
def test_a_refused_list_stays_in_its_box(editing, line, reason):
    gm = editing()
    form = open_options(gm, "Calendar")
    type_months(gm, form, "Thaw: 40", line)
    assert reason in gm.notices[0] and not gm.steps
    assert form.inputs["Months (name: days)"].toPlainText() == f"Thaw: 40\n{line}\n"
