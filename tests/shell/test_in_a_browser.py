"""The tour in real JupyterLab. Set ENGVERIFY_SCREENSHOTS to a folder to keep pictures of each step."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 240_000
SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("ENGVERIFY_REQUIRE_BROWSER"), reason="no Chromium")


@pytest.fixture
def lab(repository, tmp_path):
    for name in ("notebooks", "sources"):
        shutil.copytree(repository / name, name, ignore=shutil.ignore_patterns("outputs"))
    for plugin, settings in SETTINGS.items():
        path = tmp_path / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    folders = {"JUPYTERLAB_SETTINGS_DIR": "settings", "JUPYTERLAB_WORKSPACES_DIR": "spaces"}
    folders |= {"JUPYTER_RUNTIME_DIR": "runtime", "JUPYTER_CONFIG_DIR": "config"}
    token = secrets.token_hex(16)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    options += [f"--IdentityProvider.token={token}", "--LabApp.extension_manager=readonly", "--LabApp.news_url="]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    environment = os.environ | {name: str(tmp_path / folder) for name, folder in folders.items()}
    with (tmp_path / "lab.log").open("w") as log:
        server = subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], env=environment, stderr=log)
    try:
        yield f"http://127.0.0.1:{port_of(server, tmp_path)}/lab/tree/notebooks/tour.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(60)


def port_of(server, folder):
    deadline = time.monotonic() + PATIENCE / 1000
    while server.poll() is None and time.monotonic() < deadline:
        for path in (folder / "runtime").glob("jpserver-*.json"):
            if (text := path.read_text()).rstrip().endswith("}"):
                return json.loads(text)["port"]
        time.sleep(0.2)
    pytest.fail((folder / "lab.log").read_text())


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        arguments = ["--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        yield page
        browser.close()


def command(page, name, **arguments):
    page.evaluate("([name, given]) => window.jupyterapp.commands.execute(name, given).then(() => 0)", [name, arguments])


def keep_picture(target, name):
    if folder := os.environ.get("ENGVERIFY_SCREENSHOTS"):
        target.screenshot(path=Path(folder, f"{name}.png"))


def test_the_tour_from_a_claim_to_a_rechecked_report(lab, page, cli):
    page.goto(lab)
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'")
    command(page, "notebook:run-all-cells")
    card = page.locator(".jp-Cell", has_text="M = wL²/8 = 25.2").first
    expect(card.locator("u")).to_have_text("25.2 kN·m")

    panel = page.locator(".jp-Cell", has_text="%verify --panel")
    expect(panel.locator("mark").first).to_contain_text("shall not exceed 3%")
    panel.locator(".widget-dropdown select").nth(1).select_option(label="not_applicable")
    panel.locator(".widget-select select").select_option(index=1)
    expect(panel.locator("mark")).to_have_count(0)
    panel.locator(".widget-dropdown select").nth(1).select_option(label="contradicted")
    panel.locator(".widget-select select").select_option(index=0)
    expect(panel.locator("mark").first).to_contain_text("shall not exceed 3%")
    panel.locator(".widget-dropdown select").nth(1).select_option(label="All outcomes")
    for form, suffix in (("Notebook", ".ipynb"), ("HTML", ".html")):
        panel.locator(".widget-dropdown select").nth(2).select_option(label=form)
        panel.get_by_role("button", name="Export").click()
        expect(panel).to_contain_text(f"-verification{suffix}")
    panel.get_by_role("button", name="Verify again").click()
    expect(panel).to_contain_text("Verified again.")
    for theme in ("Light", "Dark") if os.environ.get("ENGVERIFY_SCREENSHOTS") else ():
        command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        keep_picture(card, f"card-{theme}")
        keep_picture(panel, f"panel-{theme}")

    (saved,) = Path("notebooks/outputs").glob("per-*.ipynb")
    assert cli("recheck", str(saved)).out.startswith("CURRENT")
    source = Path("sources/EIS-310.md")
    source.write_text(source.read_text().replace("exceed 3%", "exceed 4%"))
    expect(panel).to_contain_text("EIS-310.md has changed")
    void = cli("recheck", str(saved))
    assert (void.code, void.out.split()[0]) == (1, "VOID")

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(saved.with_suffix(".html").resolve().as_uri())
    expect(page.get_by_role("heading", name="Verdict: BLOCKED")).to_be_visible()
    assert [url for url in requests if not url.startswith(("file:", "http://127.0.0.1"))] == []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        keep_picture(page, f"page-{scheme}")
