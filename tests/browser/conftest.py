import os

import pytest
from playwright.sync_api import expect

from tools import browser as harness

expect.set_options(timeout=1000 * harness.PATIENCE)


@pytest.fixture(scope="package")
def browser():
    if not harness.CHROMIUM:
        report = pytest.fail if os.environ.get("CI") else pytest.skip
        report("Browser tests need Chromium on PATH, or its path in $CHROMIUM.")
    with harness.chromium() as running:
        yield running


@pytest.fixture(scope="package")
def jupyter(browser, tmp_path_factory):
    with harness.jupyter(tmp_path_factory.mktemp("jupyter")) as server:
        yield server
