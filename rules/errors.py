"""The one error type for what a user is told."""


class Refusal(Exception):
    """A request that cannot be met, with the cause and forms that would work.

    Both are plain text and may quote the user, so whoever shows them must escape them.
    """

    def __init__(self, message: str, *examples: str) -> None:
        super().__init__(message)
        self.message = message
        self.examples = examples
