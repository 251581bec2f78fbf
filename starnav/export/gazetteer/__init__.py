"""The gazetteer: the page of every system and region, with maps and an index, as a book in three forms."""
