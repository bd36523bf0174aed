"""Answers questions from the sources of a job.

answers.py answers a whole plan, in batches (batches.py) that send each question down one of the paths below.

A specific question, such as "Who owns Acme?", starts at `specific.answer`, which runs these in turn:

    question.py   takes it apart: the kind of answer wanted, the party and the period
    retrieve.py   finds passages by keywords and vectors, and reranks them
    read.py       finds the sentences, and the words in them, that may answer
    verify.py     judges each: the right kind of thing, about that party, for that period
    cells.py      tries the tables too, with cell_matching.py

A playbook, such as due diligence, starts at `survey.survey`. topics.py asks each of its narrow questions of every
sentence that bears on the subject, and selection.py chooses the answers to state. Sources that never name the subject
are reached by `survey._connections`, which asks the graver questions about its owners and officers. story.py answers
"What happened to X?". The questions, and which of them are red flags, are data in config/playbooks/.

All of them search a `Library` (library.py), ask scope.py whom a sentence is about, cut quotes with excerpts.py, and
return `Evidence` (tasks/evidence.py). support.py finds the quotes for a sentence that the user wrote. The user's tables
and lists have tables.py and lists.py, and with a chat model analyst.py reads the passages again.
"""
