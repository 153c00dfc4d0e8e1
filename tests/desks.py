"""An open project, edited as the workbench's page edits it, but with no server."""

import numpy as np
from corpus import THINGS

from dgtext.workbench._open_project import OpenProject
from dgtext.workbench._requests import Choices, FileOptions
from dgtext.workbench._upload import Upload, with_upload


class Desk:
    def __init__(self, path):
        self.path, self.opened = path, OpenProject(path)

    @property
    def view(self):
        return self.opened.view

    @property
    def results(self):
        return self.view.project.results

    @property
    def report(self):
        return self.view.reported.report

    def id(self, name):
        return self.results.theme_ids[self.results.theme_names.index(name)]

    def edit(self, type, **fields):
        [error] = self.opened.edit([{"type": type, **fields}])
        if error:
            raise error

    def undo(self):
        self.opened.undo(self.opened.to_undo.number)

    def redo(self):
        self.opened.redo(self.opened.to_redo.number)

    def restart(self):
        self.opened.close()
        self.opened = OpenProject(self.path)

    def add_file(self, path, options=None, **choices):
        upload = Upload.read(path, options or FileOptions())
        self.opened.change(lambda project: with_upload(upload, Choices(**choices), project))

    def texts(self, results=None):
        results = results or self.results
        marks = zip(results.theme_names, results.texts_of_themes.toarray(), strict=False)
        return {name: {*np.flatnonzero(row)} for name, row in marks}

    def sentence(self, word):
        return next(text for text in self.results.passages.wordings if word in text)

    def coding_of(self, sentence):
        results, at = self.results, self.results.passages.wordings.index(sentence)
        themes = results.coding.mentions.themes[results.coding.mentions.passages == at]
        return {results.theme_names[theme] for theme in themes}, results.coding.opinions[at]

    def check(self, count):
        """Answer what is asked. The person's Food is the coder's, less the soup."""
        words = {self.id(name): THINGS.get(name, [name.lower()]) for name in self.texts()}
        for _ in range(count // 20):
            edits = []
            for item in self.view.to_check():
                has = {
                    key: any(f" {word} " in item["text"] for word in words[key] if word != "soup")
                    for key in item["asked"]
                }
                yes, no = ([key for key in has if has[key] == answer] for answer in (True, False))
                edits.append({"type": "check", "row": item["row"], "yes": yes, "no": no})
            assert not any(self.opened.edit(edits))
