"""Works out a document's card: what it is, who issued it and when, and what its defined terms stand for."""
