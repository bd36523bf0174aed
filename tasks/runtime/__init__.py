"""The Prefect plumbing: the server and worker, and starting, showing, ending and recovering flow runs."""
