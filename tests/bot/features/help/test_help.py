async def test_the_menu_leads_to_each_subject_and_back(world):
    card = await world.ann.type("help")
    for title, words in {
        "contests": "Soak",
        "bank": "/bank show",
        "Tracks": "/track mark",
        "Odds": "/odds roll",
        "Statistics": "/stats",
        "Privacy": "/privacy forget",
        "Moving": "/game import",
        "First steps": "/roll 6",
    }.items():
        assert words not in card.text
        await world.ann.choose(card, title)
        assert words in card.private
