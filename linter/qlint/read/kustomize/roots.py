"""Read one kustomize root: rendered if that is possible, else as far as it stands written."""

import re
from collections.abc import Collection
from functools import cache

from msgspec.structs import replace

from qlint import relevance
from qlint.core import limits
from qlint.core.documents import Document
from qlint.core.inputs import Skipped
from qlint.read.chunks import Chunk
from qlint.read.decoding import decode
from qlint.read.files import shown
from qlint.read.harvest import Harvest
from qlint.read.kustomize.forest import Forest, Tree
from qlint.read.kustomize.gaps import generated_settings, patched_settings, read_gaps
from qlint.read.kustomize.kustomizations import Kustomization
from qlint.read.kustomize.staging import Stage, builtin_transformers
from qlint.read.kustomize.tracing import Tracer
from qlint.read.kustomize.unrendered import in_namespace, may_change
from qlint.read.notices import BuildFailed, OverLimit, RendererFailed
from qlint.read.plain import is_object, read_plain, read_supporting
from qlint.read.renderers import Renderer, Task, find_program
from qlint.read.shelf import Shelf

_NOT_INSTALLED = "kustomize is not installed (install it, or kubectl)"
_OUTSIDE_ROOT = "security; file"
_LONGEST_COMPLAINT = 400


class RootReader:
    def __init__(self, shelf: Shelf, forest: Forest, renderer: Renderer) -> None:
        self._shelf = shelf
        self._forest = forest
        self._renderer = renderer
        self._tracer = Tracer(shelf, forest)
        self._command = cache(_find_command)
        self._stage = cache(lambda tree: Stage(shelf, forest, tree))
        self._as_written = cache(self._read_as_written)
        self.task = cache(self._plan)

    def concerns_queues(self, tree: Tree) -> bool:
        # Every file is asked, or the count of files read would depend on the order of a set.
        return bool([file for file in tree.files if self._shelf.concerns_queues(file)])

    def read(self, tree: Tree) -> Harvest:
        root = tree.top.folder
        if not tree.is_buildable:
            return _refuse(tree)
        harvest = read_gaps(self._shelf, tree)
        objects = self._render(tree) or self._fall_back(tree, is_reported=bool(harvest.notices))
        patches = [patch for member in tree.members for patch in self._tracer.patches(member)]
        harvest += objects
        harvest.documents += patched_settings(patches, objects.documents)
        harvest.documents = [replace(document, root=root) for document in harvest.documents]
        return harvest

    def read_supporting(self, tree: Tree, kinds: frozenset[str], *, render: bool) -> Harvest:
        """Of a root that does not concern queues. Unless `render`, only what it leaves as written."""
        if tree.has_cycle or tree.is_too_deep:
            return Harvest()
        written, withheld = self._as_written(tree.top, kinds)
        if withheld and (render or withheld & relevance.NAMED_KINDS):
            if not (rendered := self._render(tree)):
                return Harvest(
                    written.documents, [], [Skipped(tree.top.folder, "it was not rendered", withheld)]
                )
            written = rendered
        return Harvest([replace(each, root=None) for each in written.documents if each.data["kind"] in kinds])

    def _plan(self, tree: Tree) -> Task | None:
        if self._obstacle(tree):
            return None
        stage = self._stage(tree)
        return Task((*self._command(), stage.folder), stage.files())

    def _obstacle(self, tree: Tree) -> str | None:
        """Why kustomize is not even tried."""
        if not tree.is_buildable:
            return "it cannot be built"
        for member in tree.members:
            if builtin_transformers(self._shelf, member) is None:
                return f"the transformers of {member.file} are never run"
            for reference in member.references:
                if reference.role == "patch" and reference.state != "file":
                    return f"the patch {reference.written} is not at hand"
                if reference.state == "folder" and not self._forest.get(reference.path):
                    return f"{reference.path} cannot be read as a kustomization"
        if large := [
            file for file in sorted(tree.files) if len(self._shelf.content(file)) > limits.FILE_BYTES
        ]:
            return f"{large[0]} is too large"
        if unreadable := sorted(tree.files & self._shelf.errors.keys()):
            return f"{unreadable[0]} cannot be read"
        return None if self._command() else _NOT_INSTALLED

    def _render(self, tree: Tree) -> Harvest | None:
        task = self.task(tree)
        result = self._renderer.run(task) if task else None
        if result is None or result.complaint or result.mishap:
            return None
        printed = self._shelf.parse(Chunk(decode(result.output), tree.top.file))
        if printed.failure or printed.is_template:
            return None
        harvest = Harvest()
        for document in filter(is_object, printed.documents):
            traced, renamed = self._tracer.trace(tree, document.data)
            harvest.documents.append(traced)
            if renamed and renamed.kind in relevance.QUEUE_KINDS:
                harvest.notices.append(renamed)
        return harvest

    def _fall_back(self, tree: Tree, *, is_reported: bool) -> Harvest:
        written, withheld = self._as_written(tree.top, None)
        harvest = Harvest()
        harvest += written
        for member in tree.members:
            harvest.documents += generated_settings(self._shelf, member)
            for reference in member.references:
                if reference.role == "patch" and reference.state == "file":
                    failure = self._shelf.parsed(reference.path).failure
                    harvest.notices += [failure] if failure else []
        reason = self._obstacle(tree) or self._explain_failure(tree, harvest, is_reported=is_reported)
        left = (
            f"its {', '.join(sorted(withheld))} objects are not checked"
            if withheld
            else "its files are read as written"
        )
        harvest.skipped.append(Skipped(tree.top.folder, f"{reason}, so {left}", withheld))
        return harvest

    def _explain_failure(self, tree: Tree, harvest: Harvest, *, is_reported: bool) -> str:
        task, stage, root = self.task(tree), self._stage(tree), tree.top.folder
        assert task
        result, place = self._renderer.run(task), tree.top.origin.locate(())
        if result.mishap:
            harvest.notices.append(RendererFailed(place, root, result.mishap))
            return result.mishap
        if _OUTSIDE_ROOT in (result.complaint or ""):
            return "it names a file outside its folder, which kustomize refuses by default"
        if stage.partial:
            return "it does not build without the parts that were left out"
        sources = [
            self._shelf.parsed(file) for file in tree.files if file.lower().endswith((".yaml", ".yml"))
        ]
        if any(each.is_template or each.needs_filling for each in sources):
            return "it does not build until its placeholders are filled in"
        is_reported = is_reported or any(each.failure in harvest.notices for each in sources if each.failure)
        if result.complaint and not is_reported:
            harvest.notices.append(BuildFailed(place, root, _gist(result.complaint, task.files, stage)))
        return "it does not build"

    def _read_as_written(
        self, member: Kustomization, kinds: frozenset[str] | None
    ) -> tuple[Harvest, frozenset[str]]:
        """Its untouched objects, and the kinds of the others. `kinds` narrows it, and forbids rendering."""
        harvest, withheld = Harvest(), set[str]()
        for reference in member.references:
            child = self._forest.get(reference.path) if reference.state == "folder" else None
            if child:
                inner, inner_withheld = self._read_child(child, kinds)
                harvest += inner
                withheld |= inner_withheld
            elif reference.role == "resource" and reference.state in ("file", "folder"):
                path = reference.path
                harvest += (
                    read_supporting(self._shelf, path, kinds) if kinds else read_plain(self._shelf, path)
                )
        components = [each for each in self._forest.tree(member).members[:-1] if each.is_component]
        documents: list[Document] = []
        # A base that is included twice would double its objects at every level.
        for document in {id(each.origin): each for each in harvest.documents}.values():
            if any(
                may_change(each, self._tracer.patches(each), document.data) for each in (*components, member)
            ):
                withheld.add(document.data["kind"])
            else:
                documents.append(in_namespace(member, document))
        unique = Harvest(
            documents, list(dict.fromkeys(harvest.notices)), list(dict.fromkeys(harvest.skipped))
        )
        return unique, frozenset(withheld)

    def _read_child(
        self, child: Kustomization, kinds: frozenset[str] | None
    ) -> tuple[Harvest, frozenset[str]]:
        tree = self._forest.tree(child)
        if kinds is None and not child.is_component:
            written, withheld = self._as_written(child, None)
            rendered = self._render(tree) if withheld and self.concerns_queues(tree) else None
            return (rendered, frozenset()) if rendered else (written, withheld)
        return self._as_written(child, kinds)


def _find_command() -> tuple[str, ...]:
    if kustomize := find_program("kustomize"):
        return kustomize, "build"
    return (kubectl, "kustomize") if (kubectl := find_program("kubectl")) else ()


def _refuse(tree: Tree) -> Harvest:
    root, place = tree.top.folder, tree.top.origin.locate(())
    if tree.has_cycle:
        problem = "its kustomizations include each other in a circle"
        return Harvest([], [BuildFailed(place, root, problem)], [Skipped(root, problem)])
    if tree.is_too_deep:
        problem = f"its bases nest beyond the limit of {limits.KUSTOMIZATION_DEPTH} levels"
    else:
        problem = f"it draws on more than the limit of {limits.RENDER_FILES:,} files"
    return Harvest([], [OverLimit(place, problem)], [Skipped(root, problem)])


def _gist(complaint: str, staged: Collection[str], stage: Stage) -> str:
    """kustomize wraps the cause once for every level, and names files as they lie in the copy."""
    lines = [line.strip() for line in complaint.splitlines() if line.strip() and not line.startswith("#")]
    text = " ".join(lines).removeprefix("Error: ").removeprefix("error: ")
    text = re.split(r"recursed accumulation of path '[^']*': ", text)[-1].removeprefix(
        "accumulating resources: "
    )
    text = re.sub(
        r"(?<=')[^' ]+(?=')",
        lambda quoted: shown(stage.source_of(quoted[0])) if quoted[0] in staged else quoted[0],
        text,
    )
    return text if len(text) <= _LONGEST_COMPLAINT else "…" + text[-_LONGEST_COMPLAINT:]
