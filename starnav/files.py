"""Writing files whole or not at all."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from starnav.errors import StarnavError

# Windows takes these for devices, in any case and with any suffix.
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³]) *(\..*)?", re.IGNORECASE)


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Report a failure of the system as a failure to write `target`."""
    try:
        yield
    except OSError as error:
        raise StarnavError(f"Cannot write {target}: {error.strerror or error}.") from error


def refuse_device(target: Path) -> None:
    if os.name == "nt" and _DEVICE.fullmatch(target.name):
        raise StarnavError(f"Cannot write {target}: Windows keeps that name for a device.")


def _beside(target: Path, role: str) -> Path:
    real = target.resolve()
    return real.with_name(f".{os.urandom(4).hex()}.{role}{real.suffix}")


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def replacing_all(targets: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a scratch path for each target. Once the block succeeds, all the targets are replaced or none."""
    scratches: list[Path] = []
    try:
        for target in targets:
            refuse_device(target)
            with writing(target):
                if target.is_dir():
                    raise StarnavError(f"Cannot write {target}: it is a folder.")
                scratches.append(_beside(target, "part"))
                scratches[-1].touch()
        yield scratches
        for target, scratch in zip(targets, scratches, strict=True):
            with writing(target), scratch.open("rb+") as written:
                os.fsync(written.fileno())
        _swap_in(targets, scratches)
    finally:
        for scratch in scratches:
            _discard(scratch)


def _swap_in(targets: Sequence[Path], scratches: Sequence[Path]) -> None:
    """Old files stand aside until the last new one is in: Windows refuses to move a file that is open."""
    old_files = []
    with ExitStack() as undo:
        for target, scratch in zip(targets, scratches, strict=True):
            with writing(target):
                real = target.resolve()
                if not real.exists():
                    undo.callback(_discard, real)
                elif scratch != scratches[-1]:
                    old_files.append(real.replace(_beside(target, "old")))
                    undo.callback(_put_back, old_files[-1], real)
                scratch.replace(real)
        undo.pop_all()
    for old in old_files:
        _discard(old)


def _put_back(old: Path, target: Path) -> None:
    try:
        old.replace(target)
    except OSError as error:
        raise StarnavError(f"Cannot put {target} back: {error.strerror}. It is kept as {old}.") from error


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `target` once the block succeeds. On failure `target` is intact."""
    with replacing_all([target]) as (scratch,), writing(target):
        yield scratch


def name_part(name: str) -> str:
    """A user's title as one part of a longer file name."""
    return re.sub(r"[^\w\- ]+", " ", name).strip()[:60].strip() or "Untitled"


def file_stem(name: str) -> str:
    """A user's title as a file name that every system accepts."""
    stem = name_part(name)
    return f"{stem}_" if _DEVICE.fullmatch(stem) else stem


def unused_path(folder: Path, name: str, suffix: str) -> Path:
    stem = file_stem(name)
    path, number = folder / f"{stem}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem} {number}{suffix}"
    return path
