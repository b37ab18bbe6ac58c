"""These tests run the workers' steps in-process, in a transaction. `tests/system` runs real workers."""

import io

import pytest
from django.test import Client

from classifier.reading.sandbox import Reader
from tests import texts
from webapp.accounts import services
from webapp.accounts.models import User
from webapp.batches.loading import work_on_next
from webapp.petitions import intake
from webapp.petitions.classifying import classify_next
from webapp.petitions.reading import read_next
from webapp.subjects.starter import add_starter_table, has_starter_table


@pytest.fixture(scope="session")
def starter_table(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        if not has_starter_table():
            add_starter_table()


@pytest.fixture(autouse=True)
def _database(starter_table, db):
    pass


@pytest.fixture(scope="session")
def reader():
    with Reader() as reader:
        yield reader


@pytest.fixture
def work(reader):
    """Does all that waits for a worker."""

    def work():
        while work_on_next() or read_next(reader) or classify_next():
            pass

    return work


@pytest.fixture
def person():
    """Makes a person, with `.pages` signed in as them and `.api` holding their token."""

    def person(name, role="clerk", units=(), cleared=False):
        user = User(username=name, role=role, cleared=cleared)
        services.save_user(user=user, units=[services.unit_named(unit) for unit in units])
        user.pages = Client()
        user.pages.force_login(user)
        user.api = Client(headers={"Authorization": f"Token {services.issue_token(user)}"})
        return user

    return person


@pytest.fixture
def clerk(person):
    return person("clara")


@pytest.fixture
def colleague(person):
    return person("caio")


@pytest.fixture
def reviewer(person):
    return person("rui", "reviewer")


@pytest.fixture
def admin(person):
    return person("ana", "admin")


@pytest.fixture
def ready(work):
    """Uploads a text or a file's bytes, and returns the petition once the workers are done with it."""

    def ready(user, content=texts.CREDIT_LISTING, name="inicial.txt", **options):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        petition = intake.upload(user=user, file=file, name=name, **options).petition
        work()
        return type(petition).objects.get(pk=petition.pk)

    return ready
