"""What is kept on disk: the job folder, its index and ledger, memory, and their verification."""
