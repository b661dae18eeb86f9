"""The "About you" page, and the offer to fill it from imported chats."""
