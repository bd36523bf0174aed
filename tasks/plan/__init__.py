"""From a goal to a plan: the subject, the questions and the sources to ask."""
