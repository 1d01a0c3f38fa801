"""The order in which one case is put to Volcano."""

from qlint.core.documents import Data
from qlint.core.fields import text_at
from tools.recording.suite import entry
from tools.recording.volcano.stage import QUEUES, WORKLOADS, Stage
from tools.recording.volcano.verdicts import has_answer, queue_entry, workload_entry


class Trial:
    def __init__(self, stage: Stage, objects: list[Data]) -> None:
        self._stage = stage
        self._cluster = stage.cluster
        self._label = stage.api.label
        self._objects = objects
        groups = {self._label(obj) for obj in objects if obj["kind"] == "PodGroup"}
        self._members = [obj for obj in objects if self._cluster.group_named_by(obj) in groups]
        self._workloads = [obj for obj in objects if obj["kind"] in WORKLOADS and obj not in self._members]

    def run(self, command: str) -> list[Data]:
        """`check` applies the rest and then tries each workload alone; `simulate` keeps the input order."""
        stage, alone = self._stage, command == "check"
        stage.prepare(self._objects)
        later = self._members + (self._workloads if alone else [])
        self._apply_until_stuck([obj for obj in self._objects if obj not in later])
        self._cluster.settle(0.12)
        entries = [queue_entry(stage, obj) for obj in self._objects if obj["kind"] in QUEUES]
        entries += map(self._alone, self._workloads) if alone else self._end_state()
        refused = [entry(label, "rejected", message) for label, message in stage.refused.items()]
        by_label = {each["object"]: each for each in refused + entries}
        return [by_label[label] for label in map(self._label, self._objects) if label in by_label]

    def _apply_until_stuck(self, objects: list[Data]) -> None:
        while len(left := [obj for obj in objects if not self._apply(obj)]) < len(objects):
            objects = left

    def _apply(self, obj: Data) -> bool:
        cluster = self._cluster
        if not (self._submit(obj) if obj in self._workloads else self._stage.store(obj)):
            return False
        if obj in self._workloads:
            cluster.settle(0.2, cycles=3)
        elif obj["kind"] in QUEUES:
            cluster.wait(
                lambda: text_at(cluster.watcher.objects.get(self._label(obj)), "status", "state"), 1.5
            )
            cluster.settle(0.04)
        else:
            cluster.settle(0.15)
        return True

    def _submit(self, workload: Data) -> bool:
        if not self._stage.store(workload):
            return False
        for member in self._members:
            if self._cluster.group_named_by(member) == self._label(workload):
                self._stage.store(member)
        self._cluster.wait(lambda: has_answer(self._stage, workload), 2.5)
        return True

    def _alone(self, workload: Data) -> Data:
        if self._submit(workload) and workload_entry(self._stage, workload)["verdict"] != "admitted":
            self._cluster.settle(0.3, cycles=5)
        result = workload_entry(self._stage, workload)
        self._stage.clear_workloads()
        return result

    def _end_state(self) -> list[Data]:
        entries = [workload_entry(self._stage, workload) for workload in self._workloads]
        self._stage.clear_workloads()
        for workload, result in zip(self._workloads, entries, strict=True):
            if result["verdict"] == "blocked" and self._alone(workload)["verdict"] == "admitted":
                result["verdict"] = "waiting"
        return entries
