"""Using a guide as its script does: by messages, with what is on screen read from its state."""

from contextlib import closing

from tests.views.contract import still


class Person:
    def __init__(self, guide):
        self.guide, self.form, self.replies = guide, guide.children[0], []
        self.form.send = self.replies.append

    @property
    def state(self):
        return self.form.state

    def do(self, action, buffers=(), **details):
        about = self.state.get("choices", {}).get("chosen", {}).get("answer")
        message = {"action": action, "ticket": 1, "turn": self.state["turn"], "about": about}
        self.form._handle_custom_msg(message | details, [memoryview(x) for x in buffers])
        return self.replies.pop()

    def upload(self, name, content, piece=2**21):
        reply = self.do("upload", name=name, size=len(content))
        for offset in range(0, len(content), piece):
            if reply["more"]:
                reply = self.do("piece", [content[offset : offset + piece]], offset=offset)
        assert reply["more"] is False

    def pick(self, role, words):
        self.do("choose", role=role, at=self.form.menus["words"].index(words))

    def picked(self, role):
        return self.form.menus["words"][self.state["choices"]["chosen"][role]]

    def edit(self, action, label, onto=None):
        rows = [*self.state["choices"]["ranked"], *self.state["choices"]["leftOut"]]
        keys = {row["label"]: row["keys"][0] for row in rows}
        self.do(action, key=keys[label], onto=keys.get(onto))

    def listed(self, part="ranked"):
        return [(row["label"], row["count"]) for row in self.state["choices"][part]]

    def labels(self):
        return [label for label, _ in self.listed()]


def assert_code_reproduces(guide):
    names = {}
    exec(guide.code(), names)
    with closing(names["e"]) as rebuilt:
        assert names["comparison"].counts.equals(guide.value.counts)
        assert names["comparison"].groups.equals(guide.value.groups)
        assert still(rebuilt) == still(guide)
