"""The four grades that a referee can give the Defenders' handling of a round."""

from enum import StrEnum


class Rating(StrEnum):
    """The best comes first."""

    GOOD = "good"
    SOME_GAPS = "some-gaps"
    MAJOR_GAPS = "major-gaps"
    UNABLE = "unable"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()
