import pytest

from assistant import Models, Story
from tests.fakes.recaps import MILL


@pytest.fixture
def story():
    with Story.open_or_start("tale", Models()) as story:
        story.add(MILL)
        yield story
