"""What players and Storytellers do.

A function marked `@writes` checks rights, applies the rules and stores the result in one
transaction, or raises a `Refusal` and changes nothing. Nothing here knows about Discord.
"""
