import pytest

pytest.importorskip("playwright", reason="the browser tests need Playwright and Chromium")
