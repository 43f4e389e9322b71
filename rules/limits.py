"""The largest things that Tenfold accepts. Lengths are in characters."""

POOL_TEXT = 300
POOL_TERMS = 20
POOL_NUMBER = 99
NAME = 50
NOTE = 200  # an intent, a price, a reason or a Talent's text
SHEET_TEXT = 4000
SETTING_TEXT = 400
CHARACTERS = 100
TRAITS = 60
TALENTS = 25
SAVED_POOLS = 50
AMOUNT = 1000
CONDITIONS = 15
CONDITION_DICE = 5
TRACKS = 15  # on a game or a character, and as many hidden ones
TRACK_MARKS = 1_000_000  # on a track with no size
TIMES = 10  # rolls on one card
ODDS_DICE = 1000
