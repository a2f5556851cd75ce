import io
import zipfile

import pytest

from rearguard.alphastrike import Unit
from rearguard.app.alphastrike import saved_forces

from .devices import Device

CARDS = b"name,move,armor,structure,damage\nWasp,10,2,1,1/1/0"


@pytest.fixture
def phone(tmp_path):
    return Device(tmp_path / "phone")


@pytest.fixture
def laptop(tmp_path):
    return Device(tmp_path / "laptop")


def backup_of(device):
    return device.reply("GET", "/api/backup").text


def carry(source, target):
    return " ".join(target.ask("POST", "/api/backup", backup=backup_of(source))["notes"])


def campaign(device, name, example="thunderbolt"):
    device.ask(
        "POST", "/api/campaigns/1/battles", {"battle": device.begin(example), "name": name, "purse": 500}
    )


def fund(device, points):
    device.ask("POST", "/api/campaigns/1/funds", {"points": points, "side": "Davion"})


def everything(device):
    return device.battles(), device.ask("GET", "/api/campaigns"), device.ask("GET", "/api/cards")


def test_everything_arrives_and_a_second_restore_adds_nothing(phone, laptop):
    phone.hit(phone.begin("thunderbolt"), 2)
    phone.begin("civil-war")
    campaign(phone, "The long road")
    phone.ask("POST", "/api/cards", **{"cards.csv": CARDS})
    assert carry(phone, laptop) == "Added 3 battles and 1 campaign. Added the card file."
    assert everything(laptop) == everything(phone)
    assert carry(phone, laptop) == "Already here: 3 battles and 1 campaign."
    assert everything(laptop) == everything(phone)


def test_play_goes_there_and_back_and_an_old_backup_undoes_none_of_it(phone, laptop):
    id = phone.begin("thunderbolt")
    campaign(phone, "The long road")
    old = backup_of(phone)
    carry(phone, laptop)
    laptop.hit(id, 2)
    fund(laptop, 40)
    assert carry(laptop, phone).startswith("Brought 1 battle and 1 campaign up to date.")
    phone.ask("POST", "/api/backup", backup=old)
    assert everything(phone) == everything(laptop)


def test_what_went_on_in_both_places_is_kept_twice(phone, laptop):
    id = phone.begin("thunderbolt")
    campaign(phone, "The long road")
    carry(phone, laptop)
    for points, device in enumerate((phone, laptop), 1):
        device.hit(id, points)
        fund(device, points)
    ours, theirs = (device.battles()[id] for device in (phone, laptop))
    for _ in range(2):
        carry(laptop, phone)
        logs = [battle["log"] for battle in phone.battles().values()]
        assert len(logs) == 3 and theirs["log"] in logs and phone.battles()[id] == ours
        assert len(phone.ask("GET", "/api/campaigns")) == 2


def test_a_campaign_whose_number_is_taken_gets_another(phone, laptop):
    campaign(phone, "Ours")
    campaign(laptop, "Theirs")
    carry(laptop, phone)
    assert [(one["number"], one["name"]) for one in phone.ask("GET", "/api/campaigns")] == [
        (1, "Ours"),
        (2, "Theirs"),
    ]


def test_a_next_battle_begun_elsewhere_is_the_one_under_way(phone, laptop):
    campaign(phone, "The long road")
    carry(phone, laptop)
    begun = laptop.ask("POST", "/api/campaigns/1/next")["id"]
    carry(laptop, phone)
    assert phone.ask("POST", "/api/campaigns/1/next")["id"] == begun


def test_saved_forces_are_carried_and_never_replaced(phone, laptop):
    for device, unit in ((phone, "Wasp"), (laptop, "Locust")):
        card = Unit(name=unit, move="10", armor=2, structure=1, damage="1/1/0")
        device.begin("thunderbolt")
        saved_forces.save(device.folder, saved_forces.unhurt("Scouts", [card]))
    for _ in range(2):
        carry(phone, laptop)
    kept = {force.name: force.units[0].name for force in saved_forces.all_saved(laptop.folder)}
    assert kept == {"Scouts": "Locust", "Scouts (2)": "Wasp"}


def changed(backup, **members):
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(backup)) as old,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        new.comment = old.comment
        for name, content in ({name: old.read(name) for name in old.namelist()} | members).items():
            new.writestr(name, content)
    return packed.getvalue()


def test_a_bad_backup_is_refused_and_changes_nothing(phone, laptop):
    campaign(phone, "The long road")
    good = backup_of(phone)
    for bad in (
        b"",
        b"rules: alpha-strike",
        good[: len(good) // 2],
        good[:200] + bytes(50) + good[250:],
        changed(good, **{"battles.db": b"not a database"}),
        changed(good, **{"cards.json": b"{"}),
    ):
        assert laptop.reply("POST", "/api/backup", backup=bad).status == 422
        assert list(laptop.folder.iterdir()) == []


def test_a_backup_writes_only_the_apps_own_files(phone, laptop, tmp_path):
    phone.begin("thunderbolt")
    laptop.ask("POST", "/api/backup", backup=changed(backup_of(phone), **{"../stray": b"x", "run.sh": b"x"}))
    assert sorted(path.name for path in tmp_path.rglob("*") if path.is_file()) == ["battles.db"] * 2


def test_a_damaged_campaign_holds_up_nothing_else(phone, laptop):
    phone.begin("thunderbolt")
    (phone.folder / "campaign-4.db").write_bytes(b"damaged")
    assert (
        carry(phone, laptop) == "Added 1 battle. The backup's campaign-4.db cannot be read, and was left out."
    )
