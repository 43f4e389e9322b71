"""Settings of the interpreter that suit a bot. The benchmark's yardstick gets them too."""

import gc
import sys


def tune_interpreter() -> None:
    """Call it once everything is imported."""
    # A roll takes the interpreter's lock some twenty times. While an export or a chart is busy in
    # another thread, each of those waits for this long, and Python's default is 5 ms.
    sys.setswitchinterval(0.0005)
    # Modules live for ever, and a collection that looked through them would pause every table.
    gc.collect()
    gc.freeze()
    # Most objects die with their request, by their count of references.
    gc.set_threshold(5000, 5, 5)
