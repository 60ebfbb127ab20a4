"""Made-up fact-checks about made-up people."""

from model.records import FactCheck, Verdict

FERRY = FactCheck(
    url="https://checks.example.org/ferry",
    title="Did Dana Whitlock sell the Port Alden ferry?",
    claim="Mayor Dana Whitlock sold the Port Alden ferry to a casino company.",
    rating="False",
    verdict=Verdict.FALSE,
    publisher="Harbor Checks",
    text="""A post shared in March 2024 claimed that Mayor Dana Whitlock sold the Port Alden ferry to a casino company.
"The crew were all fired on the same night and the boat is gone for good," the post reads.
In the story, the mayor signs the papers at midnight. Her driver then throws the ship's bell into the sea.
The Gull Gazette said Whitlock sold the ferry.
The city still owns the ferry, according to the state vessel registry.
The ferry was taken out of service for 12 weeks so that its engine could be replaced.
The repair cost $340,000, and the inspection cost $18,000.
Northgate Marine sued Tidewater Engines over the faulty engine in 2022.
Corrosion may have caused the engine failure.
More than 900 people use the ferry on a typical day.
"We have no plans to sell," said transport director Omar Reyes.
Earlier, we looked into a false rumor that the harbor master had stolen a lighthouse lamp.
We rate this claim False.""",
)

LIBRARY = FactCheck(
    url="https://checks.example.org/library",
    title="Brenton's library did close, for one summer",
    claim="Brenton closed its library for good in 2021.",
    rating="Half True",
    verdict=Verdict.MIXED,
    publisher="Harbor Checks",
    text="""Councillor Ines Marlow said that Brenton closed its library for good in 2021.
The library shut its doors in June 2021 after a flood.
It reopened three months later in the same building.
We rate this claim Half True.""",
)

BARE = FactCheck(
    url="https://checks.example.org/bees",
    claim="The town of Elmsworth banned beekeeping.",
    rating="False",
    verdict=Verdict.FALSE,
    publisher="Harbor Checks",
)
