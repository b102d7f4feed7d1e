"""Conversations: email and chats, as messages with a sender and a time."""
