"""Where other front ends differ from JupyterLab on the kernel's side."""


def test_an_upload_may_come_as_bytes_as_in_marimo(start):
    guide, content = start().widget, b"team,opinion\n" + b"A,Agree\nB,Disagree\n" * 20
    pieces = [({"name": "teams.csv", "size": len(content)}, []), ({"offset": 0}, [content])]
    for ticket, (value, buffers) in enumerate(pieces, 1):
        inputs = [{"key": "upload", "value": value}]
        guide._handle_custom_msg({"client": 2, "ticket": ticket, "inputs": inputs}, buffers)
    assert (guide.error, repr(guide)) == ("", "<ordviz guide: teams.csv>")


def test_the_output_keeps_the_metadata_that_anywidget_adds_for_colab(start, monkeypatch):
    guide, shown, metadata = start().widget, [], {"colab": {"custom_widget_manager": {}}}
    monkeypatch.setattr("anywidget._util.get_repr_metadata", lambda: metadata)
    for module in ("widget", "still"):
        monkeypatch.setattr(f"ordviz.explorers.{module}.display", lambda _, **x: shown.append(x))
    guide._ipython_display_()
    assert shown[0]["metadata"] == metadata
