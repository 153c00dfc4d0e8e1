"""A project's texts, coded by a plan. What it shares with the last plan is not done again."""

from dataclasses import replace

import numpy as np

from dgtext.maps._project import Project
from dgtext.maps.editing._plan import Plan
from dgtext.maps.themes._coder import Coded, MapCoder
from dgtext.maps.themes._theming import Theming
from dgtext.passages._settings import Running


class Recoder:
    """Keeps all that it has worked out about the sentences of a project."""

    def __init__(self, project: Project, running: Running) -> None:
        self.read, coded = project.fitted.read_again(running)
        self.read.keeps_blocks = True
        theming = project.fitted.theming
        theming = theming._replace(coded=coded or theming.coder.code(self.read))
        self.project = project._replace(fitted=project.fitted._replace(theming=theming))
        self._first = self._latest = theming

    def warm_up(self) -> None:
        """Work out now what the first edit would else wait for."""
        self._first.coder.with_reviewed_opinions(self.read).code(self.read)

    def applied(self, plan: Plan) -> Project:
        """Return the project as a plan has it."""
        coder = replace(self._first.coder, judgements=plan.judgements, reviews=plan.reviews)
        coder, coded = self._with_themes(*self._with_opinions(coder), plan)
        theming = Theming(
            coder.remembering(self.read), coded, np.array(plan.shown_as, int), plan.pins
        )
        self._latest = theming
        fitted = self.project.fitted._replace(theming=theming, theme_names=plan.names)
        return self.project._replace(fitted=fitted, roles=plan.roles, is_edited=True)

    def _with_opinions(self, coder: MapCoder) -> tuple[MapCoder, Coded]:
        for known, coded, _, _ in (self._first, self._latest):
            if known.reviews.opinions == coder.reviews.opinions:
                return replace(coder, opinion_model=known.opinion_model), coded
        coder = coder.with_reviewed_opinions(self.read)
        return coder, replace(coder, theme_model=None).code(self.read)

    def _with_themes(self, coder: MapCoder, coded: Coded, plan: Plan) -> tuple[MapCoder, Coded]:
        alike = [one for one in (self._first, self._latest) if one.coder.themes == plan.parts]
        for known, known_coded, _, _ in alike:
            if _is_taught_alike(known, plan):
                coder = replace(coder, theme_model=known.theme_model)
                return coder, coded._replace(mentions=known_coded.mentions)
        model = alike[0].coder.theme_model if alike else None
        themes, meanings = (model.themes, model.meanings) if model else (plan.parts, None)
        coder = coder.with_themes(themes, self.read, meanings)
        return coder, coder.code(self.read, coded)


def _is_taught_alike(coder: MapCoder, plan: Plan) -> bool:
    one, other = coder.judgements, plan.judgements
    if (coder.reviews.themes, coder.reviews.chosen) != (plan.reviews.themes, plan.reviews.chosen):
        return False
    return one.texts == other.texts and np.array_equal(one.cells, other.cells, equal_nan=True)
