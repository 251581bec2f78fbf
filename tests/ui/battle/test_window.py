import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from starnav import load
from starnav.battle.turns import next_turn
from starnav.formats.geojson import dumps
from starnav.model import Campaign
from starnav.model.battle import Battle, Order, Terrain, Warship
from starnav.ui.battle.window import BattleWindow
from starnav.ui.map.battle_picture import PlayersBattle
from starnav.ui.players.window import PlayerWindow
from tests.battle.builders import battle, campaign, ship, terrain

LEFT = Qt.MouseButton.LeftButton


class Game:
    def __init__(self, window, qtbot):
        self.window, self.session, self.qtbot = window, window.session, qtbot
        window.commands["panel_battle"].trigger()
        self.sheet = window.findChild(BattleWindow)
        qtbot.waitUntil(self.sheet.isActiveWindow)
        self.board, self.orders = self.sheet.board, self.sheet.roster.orders

    @property
    def battle(self):
        return self.sheet.state.battle

    @property
    def news(self):
        return "\n".join(self.sheet.news.item(i).text() for i in range(self.sheet.news.count()))

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT, pos=widget.rect().center() * 0.3)

    def drag(self, start, end=None):
        start, end = (self.board.view.to_pixel(*at).toPoint() for at in (start, end or start))
        self.qtbot.mousePress(self.board, LEFT, pos=start)
        self.qtbot.mouseMove(self.board, end)
        self.qtbot.mouseRelease(self.board, LEFT, pos=end)

    def type(self, widget, text):
        widget.setFocus()
        widget.selectAll()
        self.qtbot.keyClicks(widget, text)
        self.qtbot.keyClick(widget, Qt.Key.Key_Return)

    def field(self, name, kind=Warship):
        forms = [*self.sheet.roster.forms, self.sheet.table]
        lines = (line for form in forms for line in zip(form.fields, form.inputs, strict=True))
        return next(i.widget for f, i in lines if name in (f.name, f.title) and issubclass(kind, f.kind))


@pytest.fixture
def play(open_window, qtbot):
    return lambda *battles: Game(open_window(campaign(*battles), features=["history", "battle"]), qtbot)


def test_only_a_campaign_with_another_space_has_battles(open_window, play):
    assert not open_window(Campaign(), features=["battle"]).commands["panel_battle"].isVisible()
    game = play(battle(ship("A"), shown=True))
    game.session.edit("T-Space only", [replace(game.session.campaign.settings, spaces=("t-space",))])
    assert not game.sheet.isVisible() and not game.window.commands["panel_battle"].isVisible()
    assert not PlayersBattle(game.window).show_battle(game.session.known)


def test_a_whole_battle_is_played_stored_and_undone(play, qtbot):
    game = play()
    assert game.sheet.minimumSizeHint().height() <= 660 and not game.session.campaign.battles
    for tool, start, end in [
        ("ship", (10, 10), (10, 20)),
        ("ship", (60, 40), None),
        ("ship", (20, 40), None),
        ("asteroid", (40, 12), (42, 12)),
        ("null_field", (60, 40), None),
    ]:
        game.click(game.sheet.tools[tool])
        game.drag(start, end)
    qtbot.keyClick(game.board, Qt.Key.Key_Escape)
    assert [(s.x, s.y, s.facing) for s in game.battle.ships] == [(10, 10, 180), (60, 40, 90), (20, 40, 90)]
    assert [(t.kind, t.radius) for t in game.battle.terrain] == [("asteroid", 2), ("null_field", 5)]

    game.drag((20, 40))
    game.type(game.field("name"), "Knife")
    game.type(game.field("points"), "25")
    game.click(game.field("order"))
    qtbot.keyClick(game.field("Arrives in"), Qt.Key.Key_Down)
    assert game.battle.ships[2].order == Order(turn=2, section=2)
    game.click(game.sheet.next)
    assert game.battle.turn == 0 and "needs 23 of its 45" in game.sheet.refusal.text()
    game.type(game.field("points"), "20")
    game.click(game.sheet.next)

    for at in ((10, 10), (60, 40)):
        game.drag(at)
        game.click(game.orders.form.widget("returns"))
        game.click(game.orders.declare)
    game.click(game.sheet.next)
    for said in (
        "leaves, and will return",
        "fails to leave: it is in a null field",
        "Knife arrives from reserve",
    ):
        assert said in game.news

    game.drag((10, 40))  # outside its section, which changes nothing
    game.drag((41, 13))
    assert not game.orders.throw.isEnabled() and "clear of Asteroid" in game.orders.situation.text()
    game.drag((30, 12), (36, 12))
    game.type(game.orders.throw.typed, "21")
    assert "2 to 20" in game.sheet.refusal.text()
    game.type(game.orders.throw.typed, "20")
    assert (game.battle.ships[2].x, game.battle.ships[2].y) == (37.5, 12) and "cannot move, fire" in game.news
    game.click(game.sheet.next)
    game.click(game.orders.throw.roll)
    assert game.battle.ships[0].arrived == 3

    assert dumps(load(game.session.document.path)) == dumps(game.session.campaign)
    game.click(game.sheet.end)
    assert not game.session.campaign.battles
    game.board.setFocus()
    qtbot.keyClick(game.board, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert game.battle.turn == 3
    while game.session.undo():
        pass
    assert not load(game.session.document.path).battles and not game.battle.ships


def test_pieces_are_moved_turned_nudged_and_removed(play, qtbot):
    game = play(battle(ship("A"), terrain("nebula", 12, 12, 8)))
    game.drag((10, 10), (90, 30))
    assert (game.battle.ships[0].x, game.battle.ships[0].y) == (71.5, 30)
    game.drag(game.board.view.to_table(game.board.view.handle(game.battle.ships[0])), (60, 30))
    qtbot.keyClick(game.board, Qt.Key.Key_Left)
    assert (game.battle.ships[0].x, game.battle.ships[0].facing) == (70.5, 270)

    qtbot.mousePress(game.board, LEFT, pos=game.board.view.to_pixel(12, 12).toPoint())
    qtbot.mouseMove(game.board, game.board.rect().center())
    qtbot.keyClick(game.board, Qt.Key.Key_Escape)
    qtbot.mouseRelease(game.board, LEFT)
    assert game.battle.terrain[0].x == 12 and len(game.session.document.history) == 3
    qtbot.keyClick(game.board, Qt.Key.Key_Delete)
    game.type(game.field("width", Battle), "48")
    assert not game.battle.terrain and game.battle.ships[0].x == 47.5


@pytest.mark.parametrize("leave", ["choose another", "close"])
def test_a_half_typed_name_is_kept_for_its_own_piece(play, qtbot, leave):
    game = play(battle(ship("A"), terrain("planet", 40, 20, 4)))
    game.drag((40, 20))
    game.field("name", Terrain).setFocus()
    qtbot.keyClicks(game.field("name", Terrain), "Karst")
    game.sheet.close() if leave == "close" else game.drag((10, 10))
    qtbot.waitUntil(lambda: game.session.campaign.battles["battle"].terrain[0].name == "Karst")
    assert game.session.campaign.battles["battle"].ships[0].name == "A"


def test_a_field_refuses_a_bad_figure_and_leaves_undo_to_the_campaign(play, qtbot):
    game = play(battle(ship("A")))
    game.drag((10, 10))
    game.type(game.field("drive_damage"), "101")
    assert "0 to 100" in game.sheet.refusal.text() and game.field("drive_damage").text() == "0"
    game.session.see_as_players(True)
    game.session.see_as_players(False)
    game.type(game.field("drive_damage"), "50")
    assert game.battle.ships[0].drive_damage == 50 and game.field("drive_damage").isVisible()
    qtbot.keyClick(game.field("drive_damage"), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert game.battle.ships[0].drive_damage == 0


def test_the_aids(play):
    game = play(battle(ship("Old", archaic=True), ship("New", x=30), turn=1))
    aids = game.sheet.aids
    game.sheet.tabs.setCurrentIndex(2)
    game.type(aids.turn.widget("degrees"), "180")
    assert "24 points" in aids.cost.text() and aids.modifier.text().startswith("−2")
    game.click(aids.attack.widget("surprise"))
    assert "No modifier" in aids.modifier.text()
    game.type(aids.throw.typed, "20")
    assert game.battle.ships[1].helpless and "knocked out" in game.news


def test_seen_as_players_a_reserve_changes_no_pixel(play):
    def picture(*reserves):
        game = play(battle(ship("A"), *reserves, turn=1, shown=True))
        game.session.see_as_players(True)
        assert not game.board.isVisible()
        assert "Turn 1" in [text.text() for text in game.sheet.findChildren(QLabel) if text.isVisible()]
        return game.sheet.grab().toImage()

    assert picture() == picture(ship("Knife", fleet="red", state="reserve", order=Order(turn=2, section=1)))


def test_the_player_window_swaps_the_map_for_the_table(open_window):
    table = battle(ship("A"), ship("Knife", state="reserve", order=Order(turn=2, section=2)))
    window = open_window(campaign(table), features=["view", "players"])
    window.commands["player_window"].trigger()
    (screen,) = [w for w in QApplication.topLevelWidgets() if isinstance(w, PlayerWindow) and w.isVisible()]
    assert screen.map.isVisible()
    for names in (["A"], ["A", "Knife"]):
        table = next_turn(table)
        window.session.edit("Next turn", [table])
        assert not screen.map.isVisible() and [s.name for s in screen.battle.picture.battle.ships] == names
    assert "Knife arrives from reserve, in section 2" in screen.battle.news.text()
    window.session.edit("End", delete=[table.id])
    assert screen.map.isVisible()
