"""Finding stars by anything that is known of them. Given the players' view, it can find no secret."""
