"""What is said of routes: forecasts, comparisons, and why there is none."""
