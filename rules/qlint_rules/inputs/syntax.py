from collections.abc import Iterator

from qlint.plugin import Inputs, Mark, Problem, input_rule
from qlint.read.notices import DuplicateKey, IgnoredContent, Malformed, NotAnObject
from qlint_rules._notices import notices
from qlint_rules.inputs._examples import FLAVOR


@input_rule(
    name="syntax-error",
    severity="error",
    summary="A file that concerns queues is not YAML or JSON that kubectl can read.",
    why="""
        kubectl stops at the error. The documents before it are applied, and those from it on are not, so
        qlint does not judge them either, and does not blame other files for what they may define.

        Files that mention no queue API are passed over, and templates are listed as skipped.
    """,
    failing=FLAVOR + " labels: {pool: gpu}\n",
    passing=FLAVOR + "  labels: {pool: gpu}\n",
)
def syntax_error(inputs: Inputs) -> Iterator[Problem]:
    for notice in notices(inputs, Malformed):
        related = [Mark(notice.opened_at, label="in what starts here")] if notice.opened_at else []
        yield Problem(
            f"{notice.span.file} does not parse: {notice.problem}",
            Mark(notice.span, label="kubectl stops here"),
            related=related,
        )


@input_rule(
    name="not-an-object",
    severity="error",
    summary="A document parses, but kubectl cannot send it: it has no kind or apiVersion, or is a bare list.",
    why="""
        kubectl refuses the document and goes on to the next. Keys are case-sensitive, so `Kind:` or
        `apiversion:` is a common cause, as is a stray `---` in the middle of an object.

        Documents that do not look like Kubernetes objects, such as a tool's settings, are passed over.
    """,
    failing=FLAVOR.replace("kind:", "Kind:"),
    passing=FLAVOR,
)
def not_an_object(inputs: Inputs) -> Iterator[Problem]:
    for notice in notices(inputs, NotAnObject):
        yield Problem(
            f"a document in {notice.span.file} {notice.problem}",
            Mark(notice.span, label="kubectl refuses this document"),
        )


@input_rule(
    name="duplicate-key",
    severity="warning",
    summary="One map has a key twice.",
    why="""
        kubectl keeps the last value without a word, and qlint judges that one. kustomize and some other
        tools refuse the file. In a list, the usual cause is a missing `-` before the next item.
    """,
    failing=FLAVOR + "  name: cpu\n",
    passing=FLAVOR,
)
def duplicate_key(inputs: Inputs) -> Iterator[Problem]:
    for notice in notices(inputs, DuplicateKey):
        yield Problem(
            f"the key {notice.key} is set twice in {notice.span.file}, and only the later value counts",
            Mark(notice.span, label="this one wins"),
            related=[Mark(notice.earlier, label="this one is lost")],
        )


@input_rule(
    name="ignored-content",
    severity="warning",
    summary="Text follows the end of a document, with no `---` before it.",
    why="""
        kubectl reads one document between two `---` lines, and drops the rest without a word. A document
        ends at `...`, at the brace that closes it, or at a line that is indented less than its first.
    """,
    failing=FLAVOR + "...\n" + FLAVOR.replace("gpu", "cpu"),
    passing=FLAVOR + "---\n" + FLAVOR.replace("gpu", "cpu"),
)
def ignored_content(inputs: Inputs) -> Iterator[Problem]:
    for notice in notices(inputs, IgnoredContent):
        cause = "its lines end in CR alone" if notice.has_bare_returns else "the document above has ended"
        yield Problem(
            f"kubectl drops this part of {notice.span.file}, because {cause}",
            Mark(notice.span, label="ignored from here to the next `---`"),
        )
