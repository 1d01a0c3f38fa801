"""Limits on input, well above what users bring. docs/limits.md states them."""

FILE_BYTES = 64 * 2**20
NESTING_DEPTH = 128
ALIAS_VALUES = 250_000
"""How many values the aliases of one file may stand for, in all."""
REPARSED_CHARACTERS = 1_000_000
"""Of a document that the C parser refuses, for the pure one to try it. That is twenty times slower."""
RENDER_SECONDS = 60
RENDER_FILES = 20_000
"""How many files one kustomize root or chart may draw on."""
KUSTOMIZATION_DEPTH = 64
CHART_DEPTH = 8
SCRIPT_BYTES = 2**20
"""Of Python source in one script or notebook. A notebook's outputs do not count."""
SCRIPT_STEPS = 200_000
SCRIPT_DEPTH = 100
SCRIPT_LOOP_STEPS = 20_000
"""From here on, the rounds that a loop has left are unknown."""
SCRIPT_CALL_DEPTH = 12
SCRIPT_ITEMS = 1_000
"""A longer list or dictionary is unknown, as is a longer string."""
SCRIPT_TEXT = 4_000
NAMESAKES = 100
"""Against how many LocalQueues of its name a workload without a namespace is tried."""
FLAVOR_RETRIES = 2_000
"""How many of Kueue's attempts at one workload are followed."""
FLAVOR_SEARCH_STEPS = 100_000
"""How many flavors the exact search may try for one workload."""
FIX_CHECKS = 200
"""How many proposed fixes one run checks."""
FIX_OBJECTS = 10_000
"""How many objects those checks solve again, in all."""
FIX_OBJECTS_AT_ONCE = 2_000
FIX_RENDERS = 24
"""How many roots and charts those checks render again, in all."""

NAME_COMPARISONS = 50_000
"""Past this many for one kind of Volcano or gang reference, further findings suggest no nearest name."""
EVICTING_GANG_PODS = 2_000
"""A larger Volcano gang evicts nothing in a simulation, which evicts Pod by Pod."""
REFUSALS = 20
"""How many faults of one object's structure are told."""
CROWD = 32
"""Past this many waiting workloads in one cohort tree, a simulation saves on retries."""
RETRIES_FREE = 30_000
RETRIES_PER_WORKLOAD = 5
"""How often a simulation looks at a crowd's workloads again, before it retries them in batches."""
PREEMPTION_REPEATS = 8
"""How often one workload may evict the same other after one submission, before that counts as a loop."""
SIMULATED_COPIES = 1_000
"""How many of one object's Workloads are submitted, as of a Deployment's replicas."""
BORROWED_QUEUES = 50_000
"""Cohort members that a project's clusters may borrow from each other. Each is solved again there."""
KUEUE_NEAREST_NAMES = 50
"""For how many missing objects of one kind the nearest name is looked up. Each is compared with all."""

OBJECTS_TRIED_IN_RIVALS = 20_000
"""Solved in all, to learn whether each cluster that a job may be meant for blocks it."""
