from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Ladder
from hegemon.uploads.house_bots import install_house_bots


def test_every_house_bot_is_on_every_open_ladder_once(furnished):
    install_house_bots()
    assert [ladder.entries.count() for ladder in Ladder.objects.all()] == [4] * 3


def test_a_changed_house_bot_gets_a_new_version_but_the_anchor_never_does(furnished):
    Version.objects.update(digest="from an earlier release")
    install_house_bots()
    assert Bot.objects.get(name="house:random").current.number == 2
    assert Bot.objects.get(name="house:tactician").current.number == 1
