"""What can still be done with a roll."""

from storage.records import Closed

WHY_CLOSED = {
    Closed.SCENE: "Its scene has ended.",
    Closed.GAME: "Its game has ended.",
    Closed.UNLINKED: "Its game is no longer played here.",
    Closed.DELETED: "A character or player that it depends on has been deleted.",
    Closed.MOVED: "Its character has left the game, or has a new player.",
    Closed.WITHDRAWN: "It has been withdrawn.",
}
