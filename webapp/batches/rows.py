"""Saves a batch's rows and documents as petitions, adding no duplicates."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from django.db.models import OuterRef, Subquery

from classifier import case_number
from classifier.archives import Archive, ArchiveError
from classifier.history.records import Record, Rejected
from classifier.reading.reasons import Unreadable
from classifier.reading.text import read_text
from webapp.accounts.services import unit_named
from webapp.batches.inserting import insert
from webapp.batches.models import Batch, Item, Rejection
from webapp.batches.namesakes import place_among_namesakes
from webapp.batches.services import documents_of
from webapp.jobs.queues import Queue, wake
from webapp.petitions import changes
from webapp.petitions.facts import displayable, with_document, with_number
from webapp.petitions.intake import same_case
from webapp.petitions.models import Content, Petition, Repeat, Step, Turn
from webapp.petitions.sealing import sealed_state
from webapp.review.decisions import put_in_force
from webapp.review.models import Decision, Kind
from webapp.subjects.table import current_table

MOST_NOTES = 200


@dataclass
class Draft:
    petition: Petition
    text: str = ""
    record: Record | None = None
    item: Item | None = None
    decision: Decision | None = None


class RowLoader:
    def __init__(self, batch: Batch) -> None:
        self.batch, self.table = batch, current_table()
        self._unit_named = cache(unit_named)

    def from_document(self, item: Item, record: Record | None = None) -> Draft:
        petition = self._petition(item.name, item.digest, record)
        number = petition.case_number or case_number.find(item.name.rpartition("/")[2]) or ""
        return Draft(with_number(petition, number), "", record, item, self._decision(record))

    def from_row(self, row: Record | Rejected, source: str) -> Draft | Rejection:
        if isinstance(row, Rejected):
            return self._rejection(row.problem, row.details, row.cells)
        try:
            if item := self._file_of(row):
                return self.from_document(item, row)
            document = read_text(row.text)
        except ArchiveError as error:
            return self._rejection(error.problem, {"line": row.line, "value": row.file}, row.cells)
        except Unreadable as error:
            return self._rejection(error.reason, {"line": row.line}, row.cells)
        digest = hashlib.sha256(document.text.encode()).hexdigest()
        petition = self._petition(row.id or f"{source}:{row.line}", digest, row)
        petition.has_original, petition.step = False, Step.CLASSIFY
        place_among_namesakes(petition, document.text, row.subjects, self.table)
        return Draft(with_document(petition, document), document.text, row, None, self._decision(row))

    def save(self, prepared: list[Draft | Rejection], *, source: str) -> None:
        drafts = [one for one in prepared if isinstance(one, Draft)]
        rejections = [one for one in prepared if isinstance(one, Rejection)]
        for rejection in rejections:
            rejection.source = source
        Rejection.objects.bulk_create(rejections)
        new, repeated = self._tell_apart(drafts)
        self._save_new(new)
        self._save_repeats(repeated)
        for draft in drafts:
            self._note(draft.record)
        Item.objects.filter(pk__in=[draft.item.pk for draft in drafts if draft.item]).update(done=True)
        self.batch.duplicates += len(repeated)
        self.batch.save(update_fields=["duplicates", "relabelled", "notes"])

    def _petition(self, name: str, digest: str, record: Record | None) -> Petition:
        petition = Petition(
            name=displayable(name),
            digest=digest,
            unit=self._unit_named(record.unit) if record and record.unit else self.batch.unit,
            uploader_id=self.batch.sender_id,
            batch=self.batch,
            turn=Turn.BATCH,
            branch=(record and record.branch) or "",
            marked_sealed=self.batch.sealed or bool(record and record.sealed),
        )
        return with_number(petition, record.case_number if record else "")

    def _decision(self, record: Record | None) -> Decision | None:
        if record is None or not record.subjects:
            return None
        return Decision(
            kind=Kind.IMPORTED,
            main=record.subjects[0],
            namesakes=list(record.subjects[1:]),
            complements=list(record.complements),
            batch=self.batch,
            table_id=self.table.version,
            decided_on=record.decided_on,
        )

    def _rejection(self, problem: str, details: dict[str, Any], cells: dict[str, str]) -> Rejection:
        pairs = [[column.replace("\0", ""), cell.replace("\0", "")] for column, cell in cells.items()]
        return Rejection(batch=self.batch, problem=problem, details=details, cells=pairs)

    @cached_property
    def _documents(self) -> tuple[Archive, dict[str, Item]]:
        return documents_of(self.batch)

    def _file_of(self, record: Record) -> Item | None:
        """A row that has its text does without a file that was not sent."""
        try:
            return self._documents[1][self._documents[0].find(record.file).name] if record.file else None
        except ArchiveError:
            if record.text:
                return None
            raise

    def _tell_apart(self, drafts: list[Draft]) -> tuple[list[Draft], list[tuple[Draft, Petition]]]:
        """The new ones, and the others each with the petition that it repeats."""
        known: defaultdict[str, list[Petition]] = defaultdict(list)
        stored = Petition.objects.filter(digest__in=[draft.petition.digest for draft in drafts])
        for petition in stored.select_related("decision").order_by("pk"):
            known[petition.digest].append(petition)
        new, repeated = [], []
        for draft in drafts:
            alike = [other for other in known[draft.petition.digest] if _may_repeat(draft, other)]
            if earlier := same_case(alike, draft.petition.case_number):
                repeated.append((draft, earlier))
                continue
            if draft.decision:
                put_in_force(draft.petition, draft.decision, self.table)
            draft.petition.sealed = sealed_state(draft.petition, self.table)
            known[draft.petition.digest].append(draft.petition)
            new.append(draft)
        return new, repeated

    def _save_new(self, drafts: list[Draft]) -> None:
        # A petition and its decision point at each other, so one pointer is set once both are saved.
        for draft in drafts:
            draft.petition.decision = None
        insert([draft.petition for draft in drafts])
        Content.objects.bulk_create(
            Content(petition_id=draft.petition.pk, name=draft.petition.name, text=draft.text)
            for draft in drafts
        )
        decided = [(draft.petition, draft.decision) for draft in drafts if draft.decision]
        for petition, decision in decided:
            decision.petition = petition
        insert([decision for _, decision in decided])
        Petition.objects.filter(pk__in=[petition.pk for petition, _ in decided]).update(
            decision=Subquery(Decision.objects.filter(petition=OuterRef("pk")).values("pk")[:1])
        )
        for step in {draft.petition.step for draft in drafts} - {Step.NONE}:
            wake(Queue(step))

    def _save_repeats(self, repeated: list[tuple[Draft, Petition]]) -> None:
        if not repeated:
            return
        petitions = Petition.objects.filter(pk__in=[earlier.pk for _, earlier in repeated])
        list(petitions.order_by("pk").select_for_update(no_key=True).values_list("pk"))
        changes.retry(petitions)
        for draft, earlier in repeated:
            if draft.petition.marked_sealed:
                changes.mark_sealed(user=self.batch.sender, petition=earlier, sealed=True)
        fresh = petitions.select_related("decision").in_bulk()
        insert([self._repeat(fresh[earlier.pk], draft) for draft, earlier in repeated if earlier.pk in fresh])

    def _repeat(self, earlier: Petition, draft: Draft) -> Repeat:
        """A repeat may give the case a subject, unless a person has decided it."""
        standing, decision = earlier.decision, draft.decision
        if decision and (standing is None or (standing.batch_id and standing.subjects != decision.subjects)):
            decision.petition = earlier
            decision.save()
            put_in_force(earlier, decision, self.table)
            earlier.save()
            self.batch.relabelled += 1
        agreed = earlier.decision if decision and earlier.decision and earlier.decision.batch_id else None
        return Repeat(petition=earlier, sender_id=self.batch.sender_id, batch=self.batch, agrees_with=agreed)

    def _note(self, record: Record | None) -> None:
        if record is None:
            return
        main = [self.table.subjects[record.subjects[0]].name] if len(record.subjects) > 1 else []
        numbers = [record.invalid_case_number[:40]] if record.invalid_case_number else []
        for kind, values in (("ambiguous", [*main, *record.ambiguous_complements]), ("bad_numbers", numbers)):
            counts = self.batch.notes.setdefault(kind, {})
            for value in values:
                key = value if value in counts or len(counts) < MOST_NOTES else "…"
                counts[key] = counts.get(key, 0) + 1


def _may_repeat(draft: Draft, other: Petition) -> bool:
    """Mass litigation repeats texts, so rows are told apart by id or, failing that, by subject."""
    if draft.item or draft.petition.case_number:
        return True
    if draft.record and draft.record.id:
        return other.name == draft.petition.name
    standing = other.decision
    return (
        not (draft.decision and standing and standing.batch_id)
        or standing.subjects == draft.decision.subjects
    )
