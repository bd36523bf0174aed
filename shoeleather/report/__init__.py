"""What people read: Markdown, HTML, exports, sign-off and changes."""
