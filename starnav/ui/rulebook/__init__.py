"""House rules: editing the campaign's rulebook in the window."""
