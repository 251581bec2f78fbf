"""A form for each part of a book. What these leave out is in the full text."""

import math
from collections.abc import Sequence

from PySide6.QtWidgets import QFormLayout, QGridLayout, QLayout, QWidget

from starnav.rules.declared import Words
from starnav.rules.rewriting import (
    Keys,
    new_fuel,
    new_option,
    new_row,
    put,
    span_of,
    table_at,
    tables_in,
    unused_key,
    value_at,
)
from starnav.ui.rulebook.cells import Cells, as_list, name_of
from starnav.ui.widgets.basic import column, label, row

_WORDS = {"gm": "The GM", "pilot": "The pilot", "leg": "A leg", "mishap": "A mishap", "money": "Money"}
_FATES = {"arrives": "Arrives", "diverted": "Is diverted", "lost": "Is lost"}
_WHO = {"gm": "The GM", "pilot": "The pilot", "crew": "The crew"}
_FORMULAS = "A figure is a number, or a formula such as 2 * distance."


class Page(QWidget):
    def __init__(self, cells: Cells, keys: Keys) -> None:
        super().__init__()
        self.cells = cells
        self.keys = keys
        self._part = table_at(cells.data, keys)
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.setLayout(column(self._form, None, margin=8))
        builders = {"stats": self._stat, "ways": self._way, "steps": self._step, "fuel": self._fuel}
        (builders[keys[0]] if keys else self._book)()

    def _at(self, *keys: str) -> Keys:
        return (*self.keys, *keys)

    def _add(self, caption: str, widget: QWidget) -> None:
        if caption:
            widget.setAccessibleName(caption)
        self._form.addRow(label(caption), widget)

    def _across(self, part: QWidget | QLayout) -> None:
        self._form.addRow(part)

    def _hint(self, text: str) -> None:
        self._across(label(text, "muted", wrap=True))

    def _grid(self, title: str, headings: dict[str, int], lines: Sequence[Sequence[QWidget]]) -> None:
        """Each heading comes with its share of the spare width."""
        self._across(label(title, "heading"))
        grid = QGridLayout()
        grid.setSpacing(4)
        for index, (heading, share) in enumerate(headings.items() if lines else ()):
            grid.addWidget(label(heading, "muted"), 0, index)
            grid.setColumnStretch(index, share)
        for number, line in enumerate(lines, 1):
            for index, (heading, widget) in enumerate(zip(headings, line, strict=False)):
                grid.addWidget(widget, number, index)
                widget.setAccessibleName(f"{heading} {number}")
            for index in range(len(headings), len(line)):
                grid.addWidget(line[index], number, index)
        self._across(grid)

    def _book(self) -> None:
        self._hint("Choose a part on the left. Your first change makes a copy that is this campaign's own.")
        self._add("Title", self.cells.line(("title",)))
        self._add("About", self.cells.line(("about",)))
        self._across(label("Its words for", "heading"))
        for key, caption in _WORDS.items():
            self._add(caption, self.cells.line(("words", key), prompt=getattr(Words(), key)))

    def _stat(self) -> None:
        cells = self.cells
        self._add("Name", cells.line(self._at("label")))
        if self._part.get("kind") == "choice":
            self._options()
        elif self._part.get("kind") == "yes-no":
            self._add("", cells.tick(self._at("default"), "A new ship has it"))
        else:
            self._add("A new ship's", cells.figure(self._at("default"), "None"))
            self._add("Lowest", cells.figure(self._at("min"), "0"))
            self._add("Highest", cells.figure(self._at("max"), "No limit"))
        self._add("", cells.tick(self._at("route_row"), "Show it in the Route panel"))

    def _options(self) -> None:
        cells = self.cells
        options = tables_in(self._part, ("options",))
        figures = dict.fromkeys(name for each in options.values() for name in table_at(each, ("figures",)))
        lines = [
            [
                cells.line(self._at("options", key, "name")),
                cells.figure(self._at("options", key, "price"), "Not for sale"),
                *(cells.figure(self._at("options", key, "figures", name), "0") for name in figures),
                cells.remover(self._at("options", key)),
            ]
            for key in options
        ]
        headings = {"Called": 2, "Costs": 1} | {self._figure_heading(name): 1 for name in figures}
        self._grid("To choose from", headings, lines)
        is_drive = cells.data.get("drive") == self.keys[1]
        caption = "Add a drive" if is_drive else "Add a choice"
        self._across(row(cells.adder(caption, lambda data: new_option(data, self.keys[1])), None))
        names = {key: name_of(key, option) for key, option in options.items()}
        self._add("A new ship's", cells.picker(self._at("default_option"), {None: "The first"} | names))

    def _figure_heading(self, name: str) -> str:
        heading = value_at(self._part, ("columns", name, "heading"))
        return f"{heading} ({name})" if heading else name

    def _way(self) -> None:
        self._add("Name", self.cells.line(self._at("name")))
        self._add("Hours for a leg", self.cells.figure(self._at("hours")))
        self._hint(_FORMULAS)
        self._add("", self.cells.tick(self._at("checks"), "Make its checks", usual=True))
        self._hint("With its checks off, nothing is thrown and every leg takes the planned time.")
        if any(step.get("modified") for step in tables_in(self.cells.data, ("steps",)).values()):
            self._modifiers()

    def _modifiers(self) -> None:
        cells, keys = self.cells, self._at("modifiers")
        sources = table_at(cells.data, keys)
        siblings = set(sources)
        lines = []
        for source in sources:
            line, where = cells.key_line((*keys, source), siblings)
            lines.append([line, cells.figure(where), cells.remover(where)])
        self._grid("Modifiers", {"For": 1, "Adds": 1}, lines)
        adder = cells.adder("Add a modifier", lambda _: [put((*keys, unused_key("Modifier ", siblings)), 0)])
        self._across(row(adder, None))

    def _step(self) -> None:
        kind = self._part.get("kind", "result")
        if kind == "branch":
            self._add("If", self.cells.figure(self._at("when")))
            self._lead("Then", "then")
            self._lead("Otherwise", "otherwise")
            return
        self._add("Name", self.cells.line(self._at("name")))
        if kind == "result":
            self._result()
        elif kind == "choice":
            self._links("Options", "options")
        else:
            self._throw(kind)
        if "printed" in self._part:
            self._add("In printed tables", self.cells.line(self._at("printed"), prompt="Worded for you"))

    def _lead(self, caption: str, key: str) -> None:
        cells = self.cells
        picker = cells.picker(self._at(key), {None: "Nothing"} | cells.step_names())
        picker.setAccessibleName(caption)
        self._form.addRow(caption, row(picker, cells.opener(self._part.get(key))))

    def _links(self, caption: str, key: str) -> None:
        steps = self._part.get(key, [])
        names = self.cells.step_names()
        for step in steps if isinstance(steps, list) else [steps]:
            name = label(names.get(str(step), str(step)))
            self._form.addRow(caption, row(name, self.cells.opener(step), None))

    def _result(self) -> None:
        cells = self.cells
        self._add("Narration", cells.box(self._at("text")))
        self._add("The ship", cells.picker(self._at("fate"), _FATES, usual="arrives"))
        self._add("", cells.tick(self._at("mishap"), "It counts as a mishap"))
        self._add("", cells.tick(self._at("interrupts"), "The leg stops halfway, for the GM's word"))
        self._effects(_FORMULAS)

    def _effects(self, hint: str) -> None:
        cells = self.cells
        self._add("Planned time ×", cells.figure(self._at("factor"), "1"))
        self._add("Hours added", cells.figure(self._at("hours"), "0"))
        self._add("Days added", cells.figure(self._at("days"), "0"))
        if any(stat.get("field") == "hull" for stat in tables_in(cells.data, ("stats",)).values()):
            self._add("Hull damage", cells.figure(self._at("hull"), "0"))
        self._hint(hint)
        self._links("Then", "then")

    def _throw(self, kind: str) -> None:
        cells = self.cells
        self._add("Dice", cells.line(self._at("dice"), prompt="d100" if kind == "chance" else "2d6"))
        self._add("Thrown by", cells.picker(self._at("who"), _WHO, usual="gm"))
        if kind == "amount":
            self._effects("In these figures, roll is the total that was thrown.")
        else:
            for key, caption in (("at_least", "Needs at least"), ("at_most", "Needs at most")):
                if key in self._part:
                    self._add(caption, cells.figure(self._at(key)))
            outcomes = {key: f"Off: always {name}" for key, name in cells.step_names().items()}
            switch = {None: "On", "": "Off: nothing happens"} | outcomes
            self._add("This throw is", cells.picker(self._at("always"), switch))
        if kind == "check":
            self._lead("Passed", "success")
            self._lead("Failed", "failure")
        elif kind == "chance":
            self._lead("Then", "then")
        elif kind == "table":
            self._rows("Rows, by the margin" if self._part.get("by_margin") else "Rows", "rows")
            self._across(row(cells.adder("Add a row", lambda data: new_row(data, self.keys[1])), None))
            self._links("Other rows as in", "like")
        if "naturals" in self._part:
            self._rows("By the dice alone", "naturals")
        self._modifiers()

    def _rows(self, title: str, key: str) -> None:
        cells = self.cells
        rows = table_at(self._part, (key,))
        siblings, names = set(rows), cells.step_names()
        lines = []
        narrated = set()
        for totals in sorted(rows, key=lambda text: span_of(text) or (math.inf, math.inf)):
            step = str(rows[totals])
            line, where = cells.key_line(self._at(key, totals), siblings)
            line.setFixedWidth(84)
            result = table_at(cells.data, ("steps", step))
            story: QWidget = label()
            if result and result.get("kind", "result") == "result" and step not in narrated:
                story = cells.line(("steps", step, "text"))
                narrated.add(step)
            lines.append([line, cells.picker(where, names), story, cells.opener(step), cells.remover(where)])
        self._grid(title, {"Total" if key == "rows" else "Dice": 0, "Result": 0, "Narration": 1}, lines)

    def _fuel(self) -> None:
        cells = self.cells
        if not self._part:
            self._hint("Ships need no fuel in this book.")
            if not {"tank", "fuel"} & set(table_at(cells.data, ("stats",))):
                self._across(row(cells.adder("Add fuel", lambda _: new_fuel()), None))
            return
        self._add("Unit", cells.line(self._at("unit")))
        self._add("Burnt on a leg", cells.figure(self._at("burn")))
        sources = tables_in(self._part, ("sources",))
        lines = [
            [
                cells.line(self._at("sources", key, "name")),
                cells.line(self._at("sources", key, "tags"), as_list, "Any star"),
                cells.figure(self._at("sources", key, "price"), "0"),
                cells.figure(self._at("sources", key, "hours"), "0"),
                cells.remover(self._at("sources", key)),
            ]
            for key in sources
        ]
        self._grid(
            "Sources", {"Called": 1, "At stars tagged": 1, "Price a unit": 1, "Hours a unit": 1}, lines
        )
        new = put(self._at("sources", unused_key("source_", sources)), {"name": "New source"})
        self._across(row(cells.adder("Add a source", lambda _: [new]), None))
