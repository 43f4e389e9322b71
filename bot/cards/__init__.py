"""Results become messages. These are plain values: `bot.replying` sends them."""
