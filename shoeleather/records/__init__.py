"""The records of a job folder, format 1.

Readers accept keys and enum values that they don't know, so enum fields are plain strings and the enums name the values
that this version writes.
"""

from shoeleather.records.base import Record
from shoeleather.records.coverage import (
    CORPUS,
    GONE,
    ONE_SITE,
    Attempt,
    LookupFacts,
    Outcome,
    last_lookups,
    last_searches,
    lookup_address,
    unanswered_queries,
    unanswered_searches,
)
from shoeleather.records.findings import Check, Finding, Review, ReviewStatus, Translation
from shoeleather.records.jobs import FORMAT, CompletionReason, Event, Job, JobStatus, now
from shoeleather.records.method import CheckCount, Method, ModelUse, ProbeResult, ProgramUse
from shoeleather.records.reports import (
    Answer,
    Calculation,
    EarlierJob,
    Gap,
    Lead,
    Operand,
    Part,
    Question,
    QuestionStatus,
    Report,
    ReportStatus,
    Section,
    Statement,
    StatementKind,
)
from shoeleather.records.screening import ListMatch, Screening, ScreeningResult
from shoeleather.records.sources import ArchiveStatus, Origin, Quote, Sha256, Source

__all__ = [
    "CORPUS",
    "FORMAT",
    "GONE", "ONE_SITE",
    "Answer",
    "ArchiveStatus",
    "Attempt",
    "Calculation",
    "Check",
    "CheckCount",
    "CompletionReason",
    "EarlierJob",
    "Event",
    "Finding",
    "Gap",
    "Job",
    "JobStatus",
    "Lead",
    "ListMatch",
    "LookupFacts",
    "Method",
    "ModelUse",
    "Operand",
    "Origin",
    "Outcome",
    "Part",
    "ProbeResult",
    "ProgramUse",
    "Question",
    "QuestionStatus",
    "Quote",
    "Record",
    "Report",
    "ReportStatus",
    "Review",
    "ReviewStatus",
    "Screening",
    "ScreeningResult",
    "Section",
    "Sha256",
    "Source",
    "Statement",
    "StatementKind",
    "Translation",
    "last_lookups", "last_searches",
    "lookup_address",
    "now",
    "unanswered_queries", "unanswered_searches",
]  # fmt: skip
