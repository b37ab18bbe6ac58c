"""One installation behind the nginx configuration that is shipped, with single sign-on and JSON logs."""

import json
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from tests import documents, texts
from tests.installation import Api, Installation
from tests.provider import SECRET, running_provider
from tests.services import free_port, until

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
NAME = "Zzyzx"
SCRIPT = "<script>localStorage.ran = 1</script>"
HTML = f"<!doctype html><html><body><p>{texts.EVICTION}</p>{SCRIPT}<img src=x onerror='localStorage.ran = 1'>"
SVG = f"<svg xmlns='http://www.w3.org/2000/svg' onload='localStorage.ran = 1'>{SCRIPT}</svg>"

pytestmark = pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed")


def start_nginx(folder, port, upstream):
    site = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
    for shipped, here in {
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "triagem.example.jus.br": "localhost",
        "/etc/triagem": str(folder),
        "/var/log/nginx": str(folder),
    }.items():
        site = site.replace(shipped, here)
    spools = "".join(
        f"{kind}_temp_path spool;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {spools}\n{site} }}"
    (folder / "nginx.conf").write_text(main)
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=Triagem -addext subjectAltName=DNS:localhost"
    files = ["-keyout", "key.pem", "-out", "certificate.pem"]
    subprocess.run(["openssl", *request.split(), *files], cwd=folder, check=True, capture_output=True)
    return subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"], process_group=0)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("site")) as site, running_provider() as provider:
        port = free_port()
        site.public, site.provider = f"https://localhost:{port}", provider
        site.environment |= {
            "TRIAGEM_URL": site.public,
            "TRIAGEM_LOG": "json",
            "TRIAGEM_METRICS_TOKEN": "sesame",
            "TRIAGEM_OIDC_ISSUER": provider.issuer,
            "TRIAGEM_OIDC_CLIENT_SECRET": SECRET,
            "TRIAGEM_OIDC_ROLES": "admin=ti",
        }
        site.processes.append(start_nginx(site.home, port, site.port))
        both = site.start("worker"), site.serve("--no-workers")
        site.admin = site.person("ana", "--role", "admin")
        site.api = Api(site.public, site.admin.headers["Authorization"].split()[1])
        site.api.verify = str(site.home / "certificate.pem")
        yield site
        for process in both:
            process.terminate()
            process.wait()
        logs = site.log + "".join(path.read_text() for path in site.home.glob("*.log"))
        assert not re.findall(f"{NAME}|/password/|first-run/|code=|sesame|Traceback", logs)
        assert {json.loads(line)["process"] for line in site.log.splitlines()} >= {
            "web",
            "read-classify-train",
        }


@pytest.fixture
def page(site, chromium):
    """An administrator, who has come in by the single sign-on."""
    site.provider.know("1", "maria", ["ti"])
    context = chromium.new_context(base_url=site.public, ignore_https_errors=True)
    page, violations = context.new_page(), []
    page.on("console", lambda line: "Content Security Policy" in line.text and violations.append(line.text))
    page.goto("/people/")
    page.click("a.primary")
    page.fill("input[name=sub]", "1")
    page.keyboard.press("Enter")
    page.wait_for_url("/people/")
    yield page
    context.close()
    assert violations == []


def test_djangos_deployment_check_is_clean(site):
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_forms_links_cookies_and_signing_out_work_through_the_proxy(site, page):
    page.goto("/people/new/")
    page.fill("[name=username]", "bia")
    page.keyboard.press("Enter")
    expect(page.locator(".secret")).to_contain_text(f"{site.public}/password/")
    link = page.inner_text(".secret")
    assert "max-age" in page.goto(f"/?q={NAME}").headers["strict-transport-security"]
    cookies = {one["name"]: one["secure"] for one in page.context.cookies(site.public)}
    assert cookies == {"__Host-triagem_session": True, "triagem_csrf": True}
    page.click(".menu:last-of-type summary")
    page.click("[action='/sign-out/'] button")
    page.wait_for_url("/sign-in/?from=provider")
    page.goto(link)
    expect(page.locator("[name=new_password1]")).to_be_visible()
    assert site.admin.password_link.startswith(site.public)
    assert site.admin.get("petitions/", allow_redirects=False).headers["Location"].startswith(site.public)


def test_no_uploaded_file_runs_under_any_name_and_a_pdf_still_shows_in_its_frame(site, page):
    files = {"a.html": HTML, "b.pdf": f"{HTML} ", "c.svg": SVG, "d.png": f"{SVG} ", f"{NAME}.js": SCRIPT}
    keys = [site.api.upload(content.encode(), name) for name, content in files.items()]
    both = site.api.upload(documents.pdf(texts.EVICTION) + HTML.encode(), f"{SCRIPT}.html")
    for key in keys:
        site.api.settled(key)
        with page.expect_download():
            page.evaluate("url => { location = url }", f"/petitions/{key}/original/")
    site.api.settled(both)
    for key in (keys[0], keys[2], both):
        page.goto(f"/petitions/{key}/")
        page.wait_for_selector(".text")
    page.keyboard.press("o")
    frame = page.locator("iframe.original").element_handle()
    page.wait_for_function("frame => frame.contentDocument?.contentType === 'application/pdf'", arg=frame)
    assert page.evaluate("localStorage.ran") is None


def test_a_malformed_request_is_logged_without_being_quoted(site):
    with socket.create_connection(("127.0.0.1", site.port)) as client:
        client.sendall(f"GET /?q={NAME}\r\n\r\n".encode())
        assert b" 400 " in client.recv(100)
    assert ("gunicorn.error" in site.log, NAME in site.log) == (True, False)


def test_the_workers_and_the_scheduler_of_serve_report_themselves(court):
    beats = "select distinct queue from jobs_heartbeat"
    until(lambda: len(court.query(beats)) == 4)
    [status] = court.json("status")
    assert sorted(one["queues"] for one in status["workers"]) == [["classify"], ["read"], ["train"]]
    assert [one["machine"] for one in status["schedulers"]] == [socket.gethostname()]


def test_metrics_cover_every_web_process(site):
    def metrics():
        with requests.Session() as http:  # A new connection each time, so that either web process may answer.
            http.trust_env = False
            return http.get(f"{site.url}/metrics", headers={"Authorization": "Bearer sesame"}).text

    until(lambda: 'triagem_workers{queue="read"} 1' in metrics())
    for _ in range(10):
        site.api.get("subjects-that-are-not/", headers={"Connection": "close"})
    counted = 'triagem_request_seconds_count{method="GET",route="none",status="4xx"}'
    counts = {float(re.search(re.escape(counted) + " (.*)", metrics())[1]) for _ in range(6)}
    assert len(counts) == 1
    assert counts.pop() >= 10
