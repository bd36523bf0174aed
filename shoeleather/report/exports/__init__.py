"""The forms in which a report is handed to others. Each is made from a `SharedJob`, and sees no more than it does."""
