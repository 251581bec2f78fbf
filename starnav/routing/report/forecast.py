"""Forecasts, for those who report them. They are made below the planner, which hands them out."""

from starnav.routing.forecast import BAD, TYPICAL, Forecast

__all__ = ["BAD", "TYPICAL", "Forecast"]
