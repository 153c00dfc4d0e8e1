"""A project's latest plan, in a small file beside it.

A large project takes seconds to write, and an edit must be on disk at once. So each edit writes the
plan, and the project takes it in later. Whatever opens the project meanwhile applies it.
"""

from pathlib import Path

from dgtext.io._archive import archive_stamp, read_archive, write_archive
from dgtext.io._drafts import replacing
from dgtext.io._open_projects import journal_of
from dgtext.io._own_files import is_archive
from dgtext.maps._project_file import PARTS
from dgtext.maps.editing._plan import Plan


def write_journal(project: Path, plan: Plan) -> None:
    """Keep a plan for the project's file as it is now."""
    with replacing(journal_of(project)) as draft:
        write_archive((archive_stamp(project), plan), draft, (Plan, *PARTS), is_edited=True)


def read_journal(project: Path) -> Plan | None:
    """Return the plan that is kept for a project. One for an earlier state of the file is none."""
    journal = journal_of(project.resolve())
    if not (journal.exists() and is_archive(project)):
        return None
    stamp, plan = read_archive(journal, (Plan, *PARTS))
    return plan if stamp == archive_stamp(project) else None
