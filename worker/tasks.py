"""Each task works through the rows that wait for it, so it is safe to send twice or to lose."""

from classifier.reading.sandbox import Reader
from webapp.batches.loading import work_on_next
from webapp.batches.services import LOAD_TASK
from webapp.evaluation import services as evaluations
from webapp.oversight import searching
from webapp.petitions import originals
from webapp.petitions.classifying import classify_next
from webapp.petitions.reading import read_next, resume_scans, unclaimed
from webapp.training import forgetting, schedule
from webapp.training.runs import run_next
from webapp.upkeep import chores
from worker import readers
from worker.slots import Slots
from worker.sweeping import task

loader, classifier, trainer, caretaker = (Slots([None]) for _ in range(4))


@task("read")
def read() -> None:
    resume_scans()
    readers.express.drain(lambda reader: read_next(reader, express=True))
    readers.general.drain(_read_with_help)


def _read_with_help(reader: Reader) -> bool:
    if readers.general.has_room and unclaimed()[1:2].exists():
        read()
    return read_next(reader)


@task(LOAD_TASK)
def load_batches() -> None:
    loader.drain(lambda _: work_on_next())


@task("clear_leftovers")
def clear_leftovers() -> None:
    originals.clear_leftovers()


@task("run_chores")
def run_chores() -> None:
    caretaker.drain(lambda _: chores.run_chores())


@task("classify")
def classify() -> None:
    classifier.drain(lambda _: classify_next())


@task("train")
def train() -> None:
    trainer.drain(lambda _: run_next() or evaluations.run_next() or searching.run_next())


@task("consider_training")
def consider_training() -> None:
    forgetting.forget_sealed()
    schedule.train_if_due()
