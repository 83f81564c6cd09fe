"""Each module here says who can reach one area's routes, in `API` and `PAGES`.

Its `ids(team, known)`, if it has one, makes the rows that those routes name.
"""

LEAD = {"lead"}
RESEARCH = LEAD | {"researcher"}
READ = RESEARCH | {"reviewer"}
OWNER = {"annotator"}
POOL = OWNER | {"colleague"}
MEMBERS = READ | POOL
SIGNED_IN = MEMBERS | {"outsider"}
ANYONE = SIGNED_IN | {"stranger"}
