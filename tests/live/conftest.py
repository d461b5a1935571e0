from tests.web.serving import quiz, served  # noqa: F401
