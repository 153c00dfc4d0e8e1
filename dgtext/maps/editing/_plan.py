"""All that a person has said of a project. It is small, and the coding follows from it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dgtext._core import _limits
from dgtext.coding.themes._list import Theme
from dgtext.findings._results import NO_THEME
from dgtext.io.reading._cells import plain
from dgtext.maps._project import Project
from dgtext.maps.themes._coded import Judgements
from dgtext.maps.themes._reviews import Reviews, theme_id, topic_id
from dgtext.maps.themes._theming import Pin, theme_ids
from dgtext.reports._kept import Roles
from dgtext.topics.naming._namer import distinct_names

_LONGEST_NAME = 200


class Plan(NamedTuple):
    """The fields are those of ``Theming`` and of its coder. Themes go by their numbers."""

    names: list[str]
    parts: list[Theme]  # The coder's themes.
    shown_as: list[int]
    pins: dict[int, Pin]
    judgements: Judgements
    reviews: Reviews
    roles: Roles

    @classmethod
    def of(cls, project: Project) -> Self:
        """Return the plan that a project is coded by."""
        coder, _, shown_as, pins = project.fitted.theming
        names, said = project.fitted.theme_names, (coder.judgements, coder.reviews, project.roles)
        return cls(names, coder.themes, shown_as.tolist(), pins, *said)

    @property
    def ids(self) -> list[list[str]]:
        """The ids of each theme's parts."""
        return theme_ids(self.parts, self.shown_as, self.pins)

    def number_of(self, identity: str) -> int:
        """Return the number of the theme that has an id."""
        for number, ids in enumerate(self.ids):
            if identity in ids:
                return number
        raise ValueError("That theme is no longer there. It may have been deleted in another tab.")

    def parts_of(self, theme: int) -> list[int]:
        """Return the positions of a theme's own among the ``parts``."""
        return [i for i, shown in enumerate(self.shown_as) if shown == theme]

    def checked_name(self, name: str, theme: int | None = None) -> str:
        """Return a name for a theme, if no other has it."""
        name = " ".join(name.split())
        if not 0 < len(name) <= _LONGEST_NAME or plain(name) == plain(NO_THEME):
            raise ValueError(
                f"A theme needs a name of up to {_LONGEST_NAME} characters, but not {NO_THEME!r}."
            )
        if any(plain(other) == plain(name) and i != theme for i, other in enumerate(self.names)):
            raise ValueError(f"There is a theme called {name!r} already. You can merge two themes.")
        return name

    def with_name(self, name: str) -> Self:
        """Add a theme that has no part yet."""
        _limits.check_limit(
            len(self.names) + 1, _limits.THEMES, "There would be {} themes", "Merge some."
        )
        return self._replace(names=[*self.names, self.checked_name(name)])

    def with_part(self, part: Theme, theme: int) -> Self:
        """Give a theme one more part, of which nothing has been said yet."""
        [name] = distinct_names([part.name], "Theme", [other.name for other in self.parts])
        part, judged = part._replace(name=name), self.judgements
        cells = np.column_stack([judged.cells, np.full(len(judged.texts), np.nan, np.float32)])
        return self._replace(
            parts=[*self.parts, part],
            shown_as=[*self.shown_as, theme],
            judgements=judged._replace(cells=cells),
            reviews=self.reviews.with_ids({theme_id(part): None}),
        )

    def with_numbers(self, new: Sequence[int], is_aside: np.ndarray) -> Self:
        """Give theme ``i`` the number ``new[i]``. -1 deletes it, and merged ones keep one name."""
        numbers, judged = [*new, -1], self.judgements
        kept = [i for i, theme in enumerate(self.shown_as) if new[theme] >= 0]
        parts = [self.parts[i] for i in kept]
        pins = {topic: Pin(*(numbers[i] for i in pin)) for topic, pin in self.pins.items()}
        gone = [key for theme, ids in enumerate(self.ids) for key in ids if new[theme] < 0]
        codes = {part.name: judged.codes[part.name] for part in parts if part.name in judged.codes}
        return self._replace(
            names=[self.names[new.index(number)] for number in range(max(numbers) + 1)],
            parts=parts,
            shown_as=[new[self.shown_as[i]] for i in kept],
            pins={t: pin for t, pin in pins.items() if is_aside[t] or topic_id(t) not in gone},
            judgements=Judgements(judged.texts, judged.cells[:, kept], codes),
            reviews=self.reviews.with_ids(dict.fromkeys(gone)),
        )
