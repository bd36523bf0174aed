"""What jobs have found, as a graph. It is made from the job folders, and nothing in it is evidence."""
