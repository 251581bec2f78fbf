"""Frozen records and pure functions over them. `arrays` and `geometry` stay out: they load numpy."""

from starnav.model.base import Record, checked, new_id
from starnav.model.campaign import Campaign
from starnav.model.change import Change, Delta
from starnav.model.chart import Backdrop, Feature, Hazard, Label, Lane, Place, Region, Sector, Star, Territory
from starnav.model.encounters import EncounterTable
from starnav.model.entries import Entry
from starnav.model.events import CalendarEvent
from starnav.model.plan import Course, Leg, Plan, Route, SavedRoute, Stop, Trip
from starnav.model.secrecy import player_view
from starnav.model.settings import Settings
from starnav.model.ship import Ship

__all__ = [
    "Backdrop",
    "CalendarEvent",
    "Campaign",
    "Change",
    "Course",
    "Delta",
    "EncounterTable",
    "Entry",
    "Feature",
    "Hazard",
    "Label",
    "Lane",
    "Leg",
    "Place",
    "Plan",
    "Record",
    "Region",
    "Route",
    "SavedRoute",
    "Sector",
    "Settings",
    "Ship",
    "Star",
    "Stop",
    "Territory",
    "Trip",
    "checked",
    "new_id",
    "player_view",
]
