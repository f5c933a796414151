import re

import pytest

from app.builder.pages import Article, find_pages
from app.builder.results import read_results
from app.folders import SITE_ROOT
from eternity2 import hunt, named_puzzle, records, replay
from eternity2.model.text import LANGUAGES, load_catalogue
from research import computing
from research.ranking import view as ranking
from research.record_attempt.log import LoggedHunt, read_checkpoint, read_log, total_yields
from research.score_and_time.view import chance

ARTICLES = [page for page in find_pages() if isinstance(page, Article)]
TEXTS = [SITE_ROOT / article.folder / "{}.md" for article in ARTICLES]
TEXTS += [SITE_ROOT / "i18n/{}" / file.name for file in (SITE_ROOT / "i18n/en").glob("*.md")]


@pytest.mark.parametrize("pattern", TEXTS, ids=lambda pattern: "/".join(pattern.parts[-2:]))
def test_each_text_is_whole_in_each_language(pattern):
    """The same headings, figures, computed values and links; and about as long."""
    english, *others = (SITE_ROOT.joinpath(str(pattern).format(language)).read_text("utf-8") for language in LANGUAGES)

    def skeleton(text):
        return re.findall(r"^#+ ", text, re.M), sorted(re.findall(r"\]\((/[^)#]*)", text)), text.count("{{")

    for text in others:
        assert skeleton(text) == skeleton(english)
        assert text != english
        assert len(text) > 0.85 * len(english)


@pytest.mark.parametrize("language", LANGUAGES)
def test_titles_and_summaries_need_no_template(language):
    t = load_catalogue(language)
    assert not [article.name for article in ARTICLES if "{" in article.title(t) + article.description(t)]


def test_every_computed_topic_has_its_results():
    assert all(read_results(topic) for topic in computing.topics())


@pytest.mark.slow
@pytest.mark.parametrize("topic", list(filter(computing.is_checked, computing.topics())))
def test_results_are_what_the_code_computes(topic):
    assert computing.compute(topic) == read_results(topic)


def best_logged_score(clues):
    return max(found.score for found in total_yields(read_log(), clues) if found.boards)


@pytest.mark.parametrize(("name", "clues"), [("ours-five-clues", "all"), ("ours-starter", "starter")])
def test_no_logged_hunt_has_beaten_our_records(name, clues):
    assert best_logged_score(clues) <= records()[name].board.score


@pytest.mark.slow
@pytest.mark.parametrize("clues", ["all", "starter"])
def test_the_best_board_of_the_log_is_found_again_from_its_seed(clues):
    replayed = replay(SITE_ROOT / f"research/record_attempt/boards/{clues}.json")
    assert replayed.found
    assert replayed.board.puzzle == named_puzzle("official").with_clues(clues)
    assert replayed.board.score == best_logged_score(clues)


def test_a_family_that_two_hunts_found_counts_once_at_its_best_score():
    hunts = [
        LoggedHunt("a", "all", 1, 100, 10, [(7, 462), (8, 463)]),
        LoggedHunt("b", "all", 2, 200, 20, [(7, 464), (8, 463), (9, 462)]),
        LoggedHunt("c", "starter", 3, 400, 40, [(5, 466)]),
    ]
    counts = [(found.score, found.boards, found.nodes, found.seconds) for found in total_yields(hunts, "all")]
    assert counts == [(462, 3, 300, 30), (463, 2, 300, 30), (464, 1, 300, 30), (465, 0, 300, 30)]


def test_the_log_takes_a_checkpoint_of_the_official_puzzle_alone(tmp_path):
    for name in ("official", "owen-16x16"):
        hunt(name, seconds=0, seed=5, workers=1, checkpoint=tmp_path / name)
    logged = read_checkpoint(tmp_path / "official")
    assert (logged.clues, logged.seed, logged.families) == ("all", 5, [])
    with pytest.raises(ValueError, match="not a hunt of the whole official puzzle"):
        read_checkpoint(tmp_path / "owen-16x16")


def test_the_ranking_demo_counts_pairings():
    assert [ranking.pairings(sides) for sides in (0, 2, 4, 6, 7)] == [1, 1, 3, 15, 0]
    lopsided, even = (ranking.promise(counts, 0, 5) for counts in ([20, 4, 0], [8, 8, 8]))
    assert lopsided > ranking.promise([20, 4, 0], 1, 5) > even


def test_the_chance_of_a_board():
    t = load_catalogue("en")
    assert "the chance is 63%. It could be anything from 9.5% to over 99%." in chance(t, [48, 4.8, 480], 2, 1)
