"""Settings of the interpreter that suit a bot. The benchmark's yardstick gets them too."""

import gc


def tune_interpreter() -> None:
    """Call it once everything is imported."""
    # Modules live for ever, and a collection that looked through them would pause every table.
    gc.collect()
    gc.freeze()
    # Most objects die with their request, by their count of references.
    gc.set_threshold(5000, 5, 5)
