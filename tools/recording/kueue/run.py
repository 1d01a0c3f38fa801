"""Recording a suite: one Configuration after another, with unrelated cases side by side."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from tempfile import TemporaryDirectory

from tools.errors import Unsound
from tools.recording.api import Api
from tools.recording.clock import Clock
from tools.recording.kueue.mirror import Mirror
from tools.recording.kueue.plan import Plan
from tools.recording.kueue.settings import configure
from tools.recording.kueue.stage import Stage
from tools.recording.kueue.verdicts import ask_kueue
from tools.recording.suite import Suite


def record_kueue(suite: Suite, api: Api, clock: Clock, *, kubectl: str, jobs: int) -> None:
    configure(api, clock, "")
    plans = [Plan(case, api) for case in suite.cases]
    with closing(Mirror(api, clock)) as mirror, TemporaryDirectory() as cache:
        # One cache for the run, since fetching the server's schemas takes longer than a case.
        cluster = (f"--kubeconfig={api.target.kubeconfig}", f"--context={api.target.context}")
        command = (kubectl, *cluster, f"--cache-dir={cache}")

        def record(plan: Plan) -> None:
            suite.record(plan.case, lambda: ask_kueue(Stage(plan, api, mirror, clock, command)))

        for configuration in sorted({plan.configuration for plan in plans}):
            batch = [plan for plan in plans if plan.configuration == configuration]
            try:
                configure(api, clock, configuration)
            except Unsound as error:
                for plan in batch:
                    suite.leave_out(plan.case, str(error))
            else:
                _side_by_side(batch, jobs, record)


def _side_by_side(waiting: list[Plan], jobs: int, record: Callable[[Plan], None]) -> None:
    running: dict[Future[None], Plan] = {}
    with ThreadPoolExecutor(jobs) as pool:
        while waiting or running:
            for plan in list(waiting):
                clashes = (plan.disturbs(other) or other.disturbs(plan) for other in running.values())
                if len(running) < jobs and not any(clashes):
                    waiting.remove(plan)
                    running[pool.submit(record, plan)] = plan
            for finished in wait(running, return_when=FIRST_COMPLETED).done:
                del running[finished]
                finished.result()
