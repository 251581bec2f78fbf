"""The players' page, as one file or as a live link. It is given a players' view, and what the GM sent."""
