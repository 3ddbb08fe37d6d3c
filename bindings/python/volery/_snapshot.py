"""Snapshots, and the reuse of their memory."""

from typing import Any, NoReturn

from ._library import call, ffi, lib


class Snapshot:
    """A world's state in memory, from World.snapshot(), which only that world can restore."""

    __slots__ = ("_handle", "_spares", "_owner")

    _handle: Any
    _spares: list[Any]
    _owner: object

    def __new__(cls) -> "Snapshot":
        raise TypeError("world.snapshot() makes a Snapshot")

    def __del__(self) -> None:
        # Destroying the handle changes its world, whose lock a finalizer must not wait for.
        self._spares.append(self._handle)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Snapshot cannot be copied or pickled, but its World can")


def take_snapshot(owner: object, world: Any, spares: list[Any]) -> Snapshot:
    """`spares` are the handles of the world's dropped snapshots. One is reused, and the others are freed."""
    if spares:
        handle = spares.pop()
        while spares:
            ffi.release(spares.pop())
        call(lib.volery_snapshot_take, handle)
    else:
        created = ffi.new("volery_snapshot **")
        call(lib.volery_snapshot_create, world, created)
        handle = ffi.gc(created[0], lib.volery_snapshot_destroy)
    snapshot = object.__new__(Snapshot)
    snapshot._handle, snapshot._spares, snapshot._owner = handle, spares, owner
    return snapshot
