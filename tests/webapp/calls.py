"""Short forms of the API's calls."""

from django.core.files.uploadedfile import SimpleUploadedFile

JSON = {"headers": {"Accept": "application/json"}}


def file(content, name="inicial.txt"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def upload(user, content, name="inicial.txt", **fields):
    return user.api.post("/api/v1/petitions/", {"file": file(content, name), **fields})


def get(user, petition):
    return user.api.get(f"/api/v1/petitions/{getattr(petition, 'pk', petition)}/")


def read(user, path, **query):
    response = user.api.get(f"/api/v1/{path}", query)
    assert response.status_code == 200, response.text
    return response.json()


def send(user, path, method="post", **body):
    return getattr(user.api, method)(f"/api/v1/{path}", body, content_type="application/json")


def post(user, petition, action, **body):
    return send(user, f"petitions/{petition.pk}/{action}/", **body)


def decide(user, petition, main, **body):
    return post(user, petition, "decision", main=main, **body)


def take_next(user, **selection):
    response = user.api.post("/api/v1/queue/next/", selection, content_type="application/json")
    return response.json()["id"] if response.status_code == 200 else None


def listed(user, **query):
    return [row["id"] for row in user.api.get("/api/v1/petitions/", query).json()["results"]]
