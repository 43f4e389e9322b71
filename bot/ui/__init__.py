"""What cards are made of. These are plain values, which `bot.gateway` sends."""
