"""From files, folders and a course's zip to one hand-in a student."""

import re
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from bakeoff.core.contract.errors import InputError
from bakeoff.core.grade.archives import unzipped
from bakeoff.core.grade.sources import CODE, mentions, trains, tree_of

LARGEST_HAND_IN = 500 << 20
IGNORED = re.compile(r"\..*|__MACOSX|__pycache__|venv|site-packages|node_modules")
CANVAS = re.compile(r"(?P<name>.+?)_(?P<late>LATE_|late_)?(?P<id>\d+)_(?P<upload>\d+)_(?P<file>.+)")
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
RESUBMITTED = re.compile(r"(-\d+| ?\(\d+\))+(?=\.\w+$)")  # hw1-2.py, hw1 (1).py


class HandIn(Struct):
    student: str
    shown: str  # where it is, in the user's terms
    files: dict[str, Path] = {}  # by their places in the scratch folder
    main: str | None = None  # the file to grade, where each student has one
    id: str | None = None
    late: bool = False
    problem: str | None = None

    @property
    def code(self) -> list[str]:
        return [self.main] if self.main else [name for name in self.files if name.endswith(CODE)]

    def add(self, path: Path, place: Path, room: Path | None) -> None:
        """A file, or all that is in a folder. With `room` to unpack it, all that is in a zip."""
        try:
            if room and path.suffix.lower() == ".zip" and path.is_file():
                self.add(unzipped(path, room), place.parent, None)
            elif path.is_dir():
                for child in _children(path):
                    self.add(child, place / child.name, room)
            elif path.is_file():
                is_code = place.suffix.lower() in CODE
                name = place.with_suffix(place.suffix.lower()) if is_code else place
                self.files.setdefault(name.as_posix(), path)
        except InputError as problem:
            self.problem = str(problem)

    def copy_to(self, folder: Path) -> None:
        if sum(path.stat().st_size for path in self.files.values()) > LARGEST_HAND_IN:
            raise InputError(f"its files come to over {LARGEST_HAND_IN >> 20} MB")
        for name, path in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)


def hand_ins(texts: Sequence[str], room: Path, *, single: bool) -> list[HandIn]:
    """Zips are unpacked in `room`. With `single`, a folder or a zip is one student's."""
    typed = {Path(text): text for text in texts}
    if missing := [text for path, text in typed.items() if not path.exists()]:
        raise InputError(f"no such file: {missing[0]}")
    bundles = [p for p in typed if (p.is_dir() or p.suffix.lower() == ".zip") and not _named(p)]
    found = _students([path for path in typed if path not in bundles], typed.__getitem__, room)
    for path in bundles:
        folder = path if path.is_dir() else unzipped(path, room)
        some = [_whole(folder, path, room)] if single else _of_class(folder, path, room)
        if not single and not any(each.code or each.id for each in some):
            raise InputError(f"{typed[path]} has no Python file or notebook")
        found += some
    return found


def _named(path: Path) -> re.Match[str] | None:
    return MOODLE.fullmatch(path.name) or CANVAS.fullmatch(path.name)


def _children(folder: Path) -> list[Path]:
    """A link is left out: it could lead to the instructor's files."""
    return [
        p for p in sorted(folder.iterdir()) if not (IGNORED.fullmatch(p.name) or p.is_symlink())
    ]


def _whole(path: Path, shown: Path, room: Path) -> HandIn:
    whole = HandIn(shown.resolve().name.removesuffix(".zip"), str(shown))
    whole.add(path, Path(), room)
    return whole


def _of_class(folder: Path, shown: Path, room: Path) -> list[HandIn]:
    children = _children(folder)
    if len(children) == 1 and children[0].is_dir() and not _named(children[0]):
        inner = _children(children[0])
        # One folder round a whole class, or else a class of one student.
        if any(map(_named, inner)) or sum(p.is_dir() or _is_learner(p) for p in inner) > 1:
            return _of_class(children[0], shown / children[0].name, room)
    code = [path for path in children if path.suffix.lower() in CODE]
    used = {name for path in code for name in mentions(tree_of(path)) - {path.name}}
    chosen = [
        path
        for path in children
        if _named(path)
        or (path in code and (path.name not in used or _is_learner(path)))
        or ((path.is_dir() or path.suffix.lower() == ".zip") and path.name not in used)
    ]
    found = _students(chosen, lambda path: str(shown / path.name), room)
    return [each for each in found if each.files or each.id or each.problem]


def _is_learner(path: Path) -> bool:
    return path.suffix.lower() in CODE and trains(tree_of(path))


def _students(paths: Sequence[Path], shown: Callable[[Path], str], room: Path) -> list[HandIn]:
    found = dict[object, HandIn]()
    rivals = {path.resolve() for path in paths if _is_learner(path)}
    uploads = []
    for path in paths:
        if parts := _named(path):
            place = str(Path(shown(path)).parent / parts["name"])
            key = parts["name"], parts["id"]
            student = found.setdefault(key, HandIn(parts["name"], place, id=parts["id"]))
            student.late |= bool(parts.groupdict().get("late"))
            uploads.append((-int(parts.groupdict().get("upload", 0)), parts["file"], path, key))
        elif path.is_dir() or path.suffix.lower() == ".zip":
            found[path] = _whole(path, Path(shown(path)), room)
        else:
            main = path.stem + path.suffix.lower()
            student = found[path] = HandIn(path.stem, shown(path), {main: path}, main)
            for other in _companions(path, rivals):
                student.add(other, Path(other.name), None)
    for _, name, path, key in sorted(uploads):  # the latest upload gets the name back
        student, first_name = found[key], RESUBMITTED.sub("", name)
        student.add(path, Path(name if first_name in student.files else first_name), room)
    return list(found.values())


def _companions(path: Path, rivals: Collection[Path]) -> Iterator[Path]:
    """What it names of the files beside it, less other students' learners."""
    beside, code = {other.name: other for other in _children(path.parent)}, [path]
    for each in code:
        for name in sorted(mentions(tree_of(each)) & beside.keys()):
            if (other := beside.pop(name)).resolve() not in rivals:
                code += [other] * (other.suffix == ".py")
                yield other
