"""Readers of e-mail: single messages, mailboxes and Outlook's files."""
