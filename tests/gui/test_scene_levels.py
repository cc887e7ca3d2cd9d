from tests.gui.driving import LEFT, go, sections, settle


def test_the_scenes_page_switches_between_three_levels(qtbot, browsing):
    page = go(qtbot, browsing, "Scenes")

    def choose(level):
        qtbot.mouseClick(page.levels[level], LEFT)
        settle(qtbot, browsing)
        return [sorted(section) for section in sections(page.grid)]

    ride = [["ride 10.jpg", "ride 9.jpg"]]
    assert page.levels["subject"].isChecked()
    assert (choose("burst"), page.body.notice.title) == ([], "No bursts")
    assert (choose("place"), page.kind) == (ride, None)
    assert page.subheading.text().startswith("1 place")
    assert (choose("subject"), page.kind) == (ride, "scenes")
