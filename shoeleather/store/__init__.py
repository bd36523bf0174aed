"""What is kept on disk: a job's folder, which is the truth, and the indexes, caches and memory that are made from it.

Start with `folder.py`. `verification.py` checks a folder offline.
"""
