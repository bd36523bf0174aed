"""What leaves a job: its report files, archive copies, notices, changes and the bucket."""
