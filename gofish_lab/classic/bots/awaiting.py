"""Running the calls of `async` bots."""

import asyncio
import functools
import os
import threading
from collections.abc import Awaitable

_starting = threading.Lock()  # Without it, the first calls would each start a loop.


def awaited(call: Awaitable[object]) -> object:
    """Wait for a call, from any thread, and return its result."""
    with _starting:
        loop = _loop(os.getpid())
    future = asyncio.run_coroutine_threadsafe(_outcome(call), loop)
    try:
        result, error = future.result()
    finally:
        future.cancel()
    if error is not None:
        raise error
    return result


async def _outcome(call: Awaitable[object]) -> tuple[object, BaseException | None]:
    """Return a call's result and its error. Raised, a `SystemExit` would end the loop."""
    try:
        return await call, None
    except asyncio.CancelledError as error:
        failure = RuntimeError("the call was cancelled")
        failure.__cause__ = error
        return None, failure
    except BaseException as error:
        return None, error


@functools.cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """Return a process's one event loop, since a client's connections work only on their own.

    It has its own thread, as a notebook's is already running a loop.
    """
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
