"""Damage and crippling written out again, sharing no code with the product. The dice are passed in."""

import math

TABLES = {
    "BM": "ammo engine fc - weapon mp weapon - fc engine dead",
    "PM": "weapon weapon fc mp - mp - mp dead weapon weapon",
    "CV": "ammo stun fc fc - - - weapon weapon dead engine",
    "AF": "dead fc engine weapon - - - weapon engine fc dead",
}
TABLES |= {"IM": TABLES["BM"], "SV": TABLES["CV"]}


class Target:
    """An unhurt unit. `card` has a Move of one value, and damage values with 0.5 for 0*."""

    def __init__(self, card):
        self.type = card.get("type", "BM")
        self.abilities = card.get("abilities", [])
        self.armor, self.structure = self.printed = card["armor"], card["structure"]
        inches, self.letter = card["move"].split('"')
        self.move = self.printed_move = int(inches)
        self.tmm = sum(self.move > top for top in (4, 8, 12, 18, 34))
        self.damage = [0.5 if value == "0*" else int(value) for value in card["damage"].split("/")]
        self.armed = any(self.damage[1:])
        self.vehicle = self.type in ("CV", "SV")
        self.arm = "ARM" in self.abilities
        self.engines = self.fire_control = 0
        self.dead = self.stunned = False

    def shoot(self, damage, needs, rear, dice):
        throw = dice.to_hit(needs)
        if throw < needs or not damage:
            return
        if damage == 0.5:
            damage = int(dice.one() >= 4)
        if rear and self.type not in ("BA", "CI"):
            damage += 1
        self.strike(damage, throw == 12, dice)

    def strike(self, damage, twelve, dice):
        if self.dead or not damage:
            return
        criticals = self.hurt(damage) * (2 if self.type == "IM" else 1) + twelve + ("BAR" in self.abilities)
        for _ in range(criticals):
            self.critical(dice)
        if self.vehicle and not self.dead:
            throw = (
                dice.two() + {"w": 1, "h": 1, "v": 2, "g": 2}.get(self.letter, 0) - ("ARS" in self.abilities)
            )
            if throw >= 12:
                self.slow(0, 0)
            elif throw == 11:
                self.halve()
            elif throw >= 9:
                self.slow(self.move - 2, self.tmm - 1)

    def hurt(self, points):
        """Whether it reached structure."""
        through = points > self.armor
        for _ in range(points):
            if self.armor:
                self.armor -= 1
            else:
                self.structure -= 1
        self.dead = self.dead or self.structure <= 0
        return through

    def slow(self, move, tmm):
        if self.move > 0 >= move and self.letter in ("v", "g"):
            self.hurt(1)
        self.move, self.tmm = max(move, 0), max(tmm, 0)

    def halve(self):
        self.slow(min(self.move // 2, self.move - 2), min(self.tmm // 2, self.tmm - 1))

    def critical(self, dice):
        if self.dead or self.type not in TABLES:
            return
        if self.arm:
            self.arm = False
            return
        throw = dice.two() - 2 * ("CR" in self.abilities) + ("IRA" in self.abilities)
        if self.type == "PM":
            throw = min(throw, 12)
        hit = "-" if throw < 2 else "engine" if throw > 12 else TABLES[self.type].split()[throw - 2]
        if (hit == "weapon" and not any(self.damage)) or (hit == "mp" and not self.move):
            self.hurt(1)
        elif hit == "weapon":
            self.damage = [{0: 0, 0.5: 0, 1: 0.5}.get(value, value - 1) for value in self.damage]
        elif hit == "mp":
            self.halve()
        elif hit == "engine":
            self.engine()
        elif hit == "ammo" and not {"CASEII", "ENE"}.intersection(self.abilities):
            if "CASE" not in self.abilities:
                self.dead = True
            elif self.hurt(1):
                self.critical(dice)
        self.fire_control += hit == "fc"
        self.stunned |= hit == "stun"
        self.dead |= hit == "dead"

    def engine(self):
        self.engines += 1
        self.dead |= self.engines == 2
        if self.vehicle:
            self.damage = [math.floor(value / 2) for value in self.damage]
        if self.vehicle or self.type == "AF":
            self.slow(self.move // 2, self.tmm // 2)

    def outcomes(self):
        """`destroyed`, `fighting`, or `crippled` with each test that it fails."""
        if self.dead:
            return ["destroyed"]
        scratched = (self.armor, self.structure) != self.printed
        tests = {
            "structure": scratched and not self.armor and self.structure <= math.ceil(self.printed[1] / 2),
            "weapons": self.armed and not any(self.damage[1:]),
            "immobile": self.printed_move and not self.move,
        }
        failed = [name for name, fails in tests.items() if fails]
        return ["crippled", *failed] if failed else ["fighting"]


class Thrown:
    """Real dice, from a seeded generator."""

    def __init__(self, generator):
        self.random = generator.random

    def one(self):
        return int(self.random() * 6) + 1

    def two(self):
        return self.one() + self.one()

    def to_hit(self, needs):
        return self.two()


class Scripted:
    """Dice that follow `script`, then show their first face, noting each script that this leaves untried."""

    def __init__(self, script):
        self.script, self.used, self.chance, self.untried = script, [], 1.0, []

    def pick(self, chances):
        if len(self.used) < len(self.script):
            face = self.script[len(self.used)]
        else:
            face, *others = (face for face, chance in chances.items() if chance)
            self.untried += [[*self.used, other] for other in others]
        self.used.append(face)
        self.chance *= chances[face]
        return face

    def one(self):
        return self.pick({3: 0.5, 4: 0.5})

    def two(self):
        return self.pick(TOTALS)

    def to_hit(self, needs):
        misses = sum(chance for total, chance in TOTALS.items() if total < min(needs, 12))
        hits = sum(chance for total, chance in TOTALS.items() if needs <= total < 12)
        return self.pick({-99: misses, 11: hits, 12: TOTALS[12]})


TOTALS = {total: sum(1 <= total - die <= 6 for die in range(1, 7)) / 36 for total in range(2, 13)}


def every_throw(play):
    """What `play(dice)` returns for every sequence of throws, each with its chance."""
    scripts = [[]]
    while scripts:
        dice = Scripted(scripts.pop())
        yield play(dice), dice.chance
        scripts += dice.untried
