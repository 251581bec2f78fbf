"""The page of a star, a region or an entry: for the window, the gazetteer, Foundry and the web.

Everything here shows all of the campaign that it is given. For players, give it their view.
"""
