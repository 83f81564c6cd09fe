"""What must hold on every page in the table of access, so that a new page is covered as it is added."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.apps import apps
from django.db import models

from tests import cast
from tests.earmark import test_access
from tests.earmark.test_access import PAGES, ids  # noqa: F401

# It would break out of an attribute, of each element that holds raw text, and of plain content.
MARKUP = """' data-markup " data-markup ></title></textarea></script><img data-markup src=x onerror=f()>"""
FREE_TEXT = {"name", "title", "description", "recipient", "group", "note", "reason", "comment", "stage"}
TEXT_FIELDS = "textarea, input:is(:not([type]), [type=text], [type=search])"
# These only redirect, or take only a POST.
NOT_PAGES = {"sign-out/", "sign-in/{key}/", "single-sign-on/", "single-sign-on/return/"}
# What a page needs in its address to have something to show.
QUERIES = {"projects/{slug}/compare/": "?recording=talk"}
READ_BY_CODE = {"Job.name", "Clip.utterances", "Release.withdrawn"}
OPEN_EVERYTHING = "() => document.querySelectorAll('details').forEach((each) => { each.open = true; })"
SUBMIT = """(form) => {
    addEventListener("submit", (event) => { window.leaving = !event.defaultPrevented; });
    form.noValidate = true;
    form.requestSubmit();
}"""
SETTLED = """() =>
    !window.leaving && document.readyState === "complete" && !document.querySelector("form[aria-busy]")"""
AXE = """async (options) => {
    document.getAnimations().forEach((each) => each instanceof CSSTransition && each.finish());
    // Preloading would add an inline style, which the policy forbids.
    return (await axe.run({ ...options, preload: false, resultTypes: ["violations"] })).violations;
}"""


@pytest.fixture
def tour(marked_up_recordings, team, ids, browse_as, settings):  # noqa: F811
    """Opens each page in turn, as a stranger where one may, else as the lead, else as whoever may."""
    settings.SENDS_MAIL, settings.OIDC_ISSUER, settings.OIDC_NAME = True, "http://127.0.0.1", "Example ID"
    browsers = {}
    stops = [
        (path, next(each for each in ("stranger", "lead", min(who)) if each in who))
        for path, who in PAGES.items()
        if path not in NOT_PAGES
    ]
    # The workbench is another page for each kind of task.
    for kind in ("paragraphs", "chapters"):
        setattr(team, kind, team.add(f"for-{kind}"))
        stops.append((f"queues/{team.queue(kind, pool=[f'for-{kind}']).pk}/work/", kind))
    team.judge = team.add("judge")
    stops += [(f"queues/{ids[kind]}/work/", "judge") for kind in ("study", "ratings")]
    stops += [(f"projects/{{slug}}/queues/{ids['ratings']}/results/", "lead")]
    stops += [("projects/{slug}/queues/new/?kind=best_worst", "lead")]

    mark_up_stored_text()

    def tour(*, all_there=True):
        for path, name in stops:
            if name not in browsers:
                browsers[name] = browse_as(None if name == "stranger" else getattr(team, name).user)
                browsers[name].on("dialog", lambda dialog: dialog.dismiss())
            if visit(browsers[name], f"/{path}{QUERIES.get(path, '')}".format(**ids)):
                yield path, browsers[name]
            else:
                assert not all_there, f"/{path} needs rows from its area's `ids`, or a line in QUERIES."

    return tour


def visit(page, address):
    """Whether the page is there."""
    response = page.goto(address)
    if response.status in (400, 403, 404):
        return False
    assert response.status == 200, address
    policy = response.headers["content-security-policy"]
    assert policy.startswith("default-src 'self';"), address
    assert "unsafe" not in policy, address
    if address.endswith("/work/"):
        page.wait_for_selector("[data-ready=true]")
    page.evaluate(OPEN_EVERYTHING)
    assert page.locator("[data-markup]").count() == 0, address
    return True


def test_axe_finds_no_serious_fault_in_light_or_dark(tour):
    axe, faults = Axe(), set()
    for path, page in tour():
        page.evaluate(axe.axe_script)
        # Only colours differ in the dark.
        for scheme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})):
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            violations = page.evaluate(AXE, rules)
            faults |= {
                f"/{path} ({scheme}) {violation['id']}: {node['html'][:150]}"
                for violation in violations
                if violation["impact"] in ("serious", "critical")
                for node in violation["nodes"]
            }
    assert not faults, "\n".join(sorted(faults))


@pytest.fixture
def marked_up_recordings(monkeypatch):
    def recording(key, **fields):
        made = cast.recording(key, **fields) | dict.fromkeys(["title", "description", "group"], MARKUP)
        for utterance in made["utterances"]:
            utterance |= {"speaker": MARKUP, "text": f"{utterance['text']} {MARKUP}"}
        made["annotations"] = [
            *(
                cast.summary(name, [0], abstract=[{"text": MARKUP, "utterances": [0]}])
                for name in ("a", MARKUP)
            ),
            *(
                {"task": kind, "annotator": name, "segments": [{"first": 0, "keyphrases": [MARKUP]}]}
                for kind in ("paragraphs", "chapters")
                for name in ("a", MARKUP)
            ),
        ]
        return made

    monkeypatch.setattr(test_access, "recording", recording)


def mark_up_stored_text():
    """Reaches the columns that no form on a page does."""
    for label in ("workspace", "corpus", "annotation", "models_bench"):
        for model in apps.get_app_config(label).get_models():
            for field in model._meta.fields:
                prose = isinstance(field, models.TextField) or field.name in FREE_TEXT
                is_text = isinstance(field, models.TextField | models.CharField) and not field.choices
                if prose and is_text and f"{model.__name__}.{field.name}" not in READ_BY_CODE:
                    first = model.objects.order_by("pk").values("pk")[:1]
                    model.objects.filter(pk__in=first).update(**{field.name: MARKUP[: field.max_length]})


def submit_markup(page):
    """Through each form with a text field, bar those that ask before they act. Gives how many there were."""
    address, forms = page.url, page.locator(f"form:not([data-confirm]):has({TEXT_FIELDS})")
    submitted = 0
    while submitted < forms.count():
        form = forms.nth(submitted)
        submitted += 1
        fields = [
            each for each in form.locator(TEXT_FIELDS).all() if each.is_visible() and each.is_editable()
        ]
        if not fields:
            continue
        for field in fields:
            field.fill(MARKUP)
        form.evaluate(SUBMIT)
        page.wait_for_function(SETTLED)
        assert page.locator("[data-markup]").count() == 0, address
        visit(page, address)
    return submitted


def test_markup_in_any_text_stays_text(tour):
    """`browse_as` fails the test on any breach of the content security policy."""
    # A form may do away with what another page shows.
    assert sum(submit_markup(page) for _, page in tour(all_there=False)) >= 15
    shown = set()
    for path, page in tour(all_there=False):
        if path == "queues/{queue}/work/":
            page.get_by_label("Abstract").fill(MARKUP)
            page.locator("[role=option] .utterance-text").first.click()
        assert page.locator("[data-markup]").count() == 0, path
        if MARKUP in page.locator("body").text_content():
            shown.add(path)
    assert shown >= {"projects/", "account/", "queues/{queue}/work/", "projects/{slug}/clips/{clip}/"}
