"""Whatever sends a live recording's utterances."""


def said(*starts):
    return [
        {"start": start, "end": start + 5, "text": f"This is said at {start} seconds."} for start in starts
    ]


class Feed:
    def __init__(self, team, key="live"):
        self.lead, self.next = team.lead, 0
        self.id = team.lead.call("post", "projects/streams/live/", {"key": key}, 201)["id"]

    def send(self, first, utterances, status=200, **more):
        body = {"first": first, "utterances": utterances, **more}
        return self.lead.call("post", f"recordings/{self.id}/append/", body, status)

    def say(self, *starts, **more):
        grown = self.send(self.next, said(*starts), **more)
        self.next = grown["next"]
        return grown

    def end(self, status=200):
        return self.lead.call("post", f"recordings/{self.id}/end/", {}, status)
