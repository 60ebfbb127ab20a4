"""Model-written fact-checks about made-up people."""

from model.records import FactCheck, Verdict

URL = "https://checks.example.org/2027/library"
MYTH = "Mayor Odalys Brenwick sold the Harlow library to a casino."

LIBRARY = FactCheck(
    url=URL,
    title="No, the mayor didn't sell the Harlow library",
    claim=MYTH,
    rating="False",
    verdict=Verdict.FALSE,
    publisher="Harlow Checks",
    text="""Correction, May 3: An earlier version of this article gave the wrong date for the vote.
A viral post claims that Mayor Odalys Brenwick sold the Harlow library to a casino. The post reads:
Brenwick has sold our library to a casino and kept the money.
The books go to the dump in June.
We found no record of any sale of the Harlow library in the county's land register.
The rumor originated on The Harlow Heron, a website that describes its stories as satire.
Brenwick voted in March to renew the library's lease for ten years. Until then, she had said little about it.
Subscribe to our newsletter for more fact-checks.
Our ruling
The post says Brenwick sold the library to a casino.
County records show that the city still owns the Harlow library, and no casino has applied to buy it.
We rate this claim False.""",
)

BUSES = FactCheck(
    url="https://checks.example.org/2027/buses",
    title="Did bus fares in Harlow double?",
    claim="Bus fares in Harlow doubled this year.",
    rating="Half True",
    verdict=Verdict.MIXED,
    publisher="Harlow Checks",
    text="""Councillor Tavish Okonkwo said that bus fares in Harlow doubled this year.
The city runs 14 bus routes.
Our ruling
Okonkwo said bus fares in Harlow doubled.
Single bus fares did double to $4, but monthly passes, which most riders use, rose only 5 percent.
We rate this claim Half True.""",
)
