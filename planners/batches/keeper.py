"""The program that starts a worker and outlives it by a moment.

A worker that hangs in native code cannot notice that its batch is gone. Its keeper can: the system
closes the lifeline however the batch ends, and the keeper then kills the whole process group.
"""

import os
import signal
import sys
import threading
from contextlib import suppress


def main(lifeline: int, replies: int) -> None:
    worker = os.fork()
    if not worker:
        os.close(lifeline)
        from planners.batches.serving import serve

        serve(replies)
        os._exit(0)

    def watch() -> None:
        os.read(lifeline, 1)
        os.kill(worker, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    with suppress(OSError):
        os.set_blocking(replies, False)
        os.write(replies, b'\n{"event": "ended", "status": %d}\n' % status)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
