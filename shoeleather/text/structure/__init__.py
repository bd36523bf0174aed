"""Turns a reader's blocks into a document, finding its stories, speakers and paperwork on the way."""
