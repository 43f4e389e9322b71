"""Who has won a contest, as every card and list tells it."""
