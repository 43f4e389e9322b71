from rules import Sheet

VERA = Sheet(
    {
        "Dexterity": 3,
        "Firearms": 3,
        "Intelligence": 2,
        "Intimidation": 1,
        "Animal Handling": 2,
        "Composure": 3,
        "Resolve": 2,
    }
)
