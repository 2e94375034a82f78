"""`grade`: each submission against a reference learner, in a process of its own."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.grade.assignment import Assignment, read_assignment
from bakeoff.core.grade.examiner import Examiner
from bakeoff.core.grade.reference import trials_for
from bakeoff.core.grade.roster import HandIn, hand_ins
from bakeoff.core.grade.sources import fingerprint
from bakeoff.core.registry.address import file_address
from bakeoff.core.registry.choosing import spec_for
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.workers import cores
from bakeoff.core.results.document import Document, Submission
from bakeoff.core.study.sources import Supplies
from bakeoff.core.study.summary import summarise


def grade(session: Session, files: Sequence[str]) -> Document:
    options, assignment = session.options, read_assignment(session.assignment)
    with TemporaryDirectory(prefix="bakeoff-", ignore_cleanup_errors=True) as room:
        is_single = (session.destination.format or "").lower() == "gradescope"
        students = hand_ins(files, Path(room), single=is_single)
        reference = reference_of(session)
        adapter = Path(file_address(options.adapter).location) if options.adapter else None
        datasets, hidden = _datasets(session, assignment)
        trials = trials_for(reference, datasets, options, session.workers)
        examiner = Examiner(session.workers, reference, trials, hidden, assignment, adapter)
        submissions = _grade_all(session, examiner, students)
        _list_alike(students, submissions)
    document = session.document("grade", [summarise(data) for data in datasets])
    document.submissions = submissions
    if document.command:
        recipe = [f"--recipe {shlex.quote(str(session.recipe))}"] if session.assignment else []
        document.command[1:1] = [*map(shlex.quote, dict.fromkeys(files)), *recipe]
    return session.finished(document)


def reference_of(session: Session) -> LearnerSpec:
    if not session.options.against:
        raise InputError("name the reference with --against, such as perceptron:eta=0.1")
    return spec_for(session.options.against, session.registry)


def _datasets(session: Session, assignment: Assignment) -> tuple[list[Dataset], set[str]]:
    """All of them, and the names of those that are hidden."""
    folder, shown = (session.recipe or Path()).parent, list(dict.fromkeys(session.options.data))
    more = [str(folder / name) if (folder / name).is_file() else name for name in assignment.hidden]
    session.inputs += more
    supplies = Supplies([*shown, *more], session.options, session.registry)
    return [supplies.take(name).data for name in supplies.names], set(supplies.names[len(shown) :])


def _grade_all(session: Session, examiner: Examiner, students: list[HandIn]) -> list[Submission]:
    options, graded = session.options, dict[int, Submission]()

    def grade_one(number: int) -> None:
        if session.progress:
            session.progress(students[number].student, len(graded), len(students))
        graded[number] = examiner.grade(students[number])

    with ThreadPoolExecutor(1 if options.debug else options.jobs or cores()) as threads:
        try:
            list(threads.map(grade_one, range(len(students))))
        except KeyboardInterrupt:
            session.workers.stop()
    return [graded.get(at) or examiner.interrupted(each) for at, each in enumerate(students)]


def _list_alike(students: list[HandIn], submissions: list[Submission]) -> None:
    groups = defaultdict[str | None, list[Submission]](list)
    for student, submission in zip(students, submissions, strict=True):
        groups[fingerprint(student.files[name] for name in student.code)].append(submission)
    groups.pop(None, None)
    for group in groups.values():
        for each in group:
            each.same_as = [other.student or other.file for other in group if other is not each]
