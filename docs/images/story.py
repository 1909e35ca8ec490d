"""Prints the made-up news story that report.png shows, as JSON Lines.

Three outlets update their own last version, and now and then a rival's.
"""

import datetime
import json
import random

# Each phrase of the story, in the wordings that it goes through.
PHRASES = """
A fire|A large fire|A major blaze
broke out at|spread through|has destroyed
a warehouse|a grain warehouse|two grain warehouses
somewhere in the harbour area|in the north harbour
early on Monday morning,|on Monday,
witnesses said.|police said.|the port authority said.
Nobody was hurt.|Two people were hurt.|Five people were hurt.|Seven people were hurt.
About 40 firefighters|About 80 firefighters|About 120 firefighters
were sent to|were at
the scene.|the scene, with a fireboat.
Smoke could be seen from the city centre.|Smoke covered the city.|The air has cleared.
|The coast road was closed.|The coast road is open again.
It was not known what caused the fire.|A bang was heard.|A conveyor belt is suspected.
The port handles|The port, now closed, handles|The port, reopening Wednesday, handles
much of|most of
the grain that the region exports.|the region's grain.
The building held
3,000 tonnes|5,500 tonnes|9,000 tonnes
of wheat and barley, which was due to be shipped this week.
"""
# The phrases that follow the events, which an outlet may be slow to learn of.
FIGURES = (6, 7, 17)
OUTLETS = ("wire", "herald", "radio")
VERSIONS = 26


def main() -> None:
    phrases = [line.split("|") for line in PHRASES.strip().splitlines()]
    chance = random.Random(4)
    time = datetime.datetime(2024, 3, 4, 7, 10, tzinfo=datetime.UTC)
    latest = {outlet: [0] * len(phrases) for outlet in OUTLETS}
    for number in range(VERSIONS):
        outlet = chance.choice(OUTLETS)
        source = chance.choice(OUTLETS) if chance.random() < 0.5 else outlet
        stages = list(max(latest[source], latest[outlet], key=sum))
        for i, phrase in enumerate(phrases):
            if i in FIGURES and chance.random() < 0.7:
                stages[i] = min((number + i % 4) // 7, len(phrase) - 1)
        changing = [i for i, p in enumerate(phrases) if stages[i] + 1 < len(p)]
        if number > 0 and (free := [i for i in changing if i not in FIGURES]):
            stages[chance.choice(free)] += 1
        latest[outlet] = stages
        wordings = (p[stage] for p, stage in zip(phrases, stages, strict=True))
        document = {
            "cluster": "Harbour fire",
            "id": f"{outlet}-{time:%H%M}",
            "source": outlet,
            "root": number == 0,
            "time": None if number % 6 == 4 else time.isoformat(),
            "text": " ".join(filter(None, wordings)),
        }
        print(json.dumps(document))
        time += datetime.timedelta(minutes=chance.randint(12, 45))


if __name__ == "__main__":
    main()
