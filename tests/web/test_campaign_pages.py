"""Campaigns through the page alone."""


def test_a_campaign_takes_the_players_own_dice_prices_and_name(join, served):
    card = {"side": "Liao", "move": 8, "armor": 1, "structure": 2, "damage": "1/1/1", "hits": [3]}
    units = [card | {"name": "Mk. 2 at 50%"}, card | {"name": "Wasp", "size": 1}]
    player = join(f"/battles/{served.begin({'rules': 'alpha-strike', 'units': units})}?tab=battle", "phone")
    player.press("End the battle")
    player.choose("salvage Mk. 2", 4)
    player.choose("salvage Wasp", 3)
    player.fill(Support=100)
    player.press("Start a campaign with it")
    player.sees("roll 4, needing 4: the wreck is salvaged")
    player.sees("roll 3, needing 4: the wreck is lost")
    player.press("Repair at your own price")
    player.fill(Price=70)
    player.press("Pay")
    player.sees("Liao has 30 support points")
    player.fill(Name="Border war")
    player.page.keyboard.press("Enter")
    player.rest()
    player.page.goto("/")
    player.sees("Border war")
