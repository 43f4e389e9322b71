"""A folder for each subject.

In a subject, `commands` takes Discord's input, `play` decides, and `cards` words the result. A
function marked `@writes` checks rights, applies the rules and stores the result in one transaction,
or raises a `Refusal` and changes nothing. Only `commands` knows about Discord.
"""
