"""Readers of text files: plain text and Markdown, CSV, JSON, chats and subtitles."""
