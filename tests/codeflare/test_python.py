"""How far Python is followed. Each snippet leaves a value in `n`, which sizes a worker group."""

import pytest

from tests.codeflare.support import read, workers_of

SIZED_BY_N = "\nCluster(ClusterConfiguration('a', additional_worker_groups=[WorkerGroup('g', image=f'{n}')]))"


def value_of(source, variables=None):
    inputs = read(source + SIZED_BY_N, variables)
    assert (inputs.notices, inputs.skipped) == ([], [])
    return workers_of(inputs.documents[0])[1]["template"]["spec"]["containers"][0]["image"]


@pytest.mark.parametrize(
    "source",
    [
        "n = 2 ** 3 - 7 % 4 + -1",
        "a = b = 2; n = a * b",
        "n: int = max(1, min([8, 4]), abs(-2))",
        "import math; n = math.ceil(7 / 2)",
        "n = int(round(3.6)) if 1 < 2 <= 2 else 0",
        "a, *b, (c, d) = 1, 2, 3, (4, 5); n = b[-1] + a",
        "n = len([i for i in range(8) if i % 2]) or 9",
        "n = sum(v for k, v in {'a': 1, **dict(b=3)}.items())",
        "n = {k: i for i, k in enumerate('abc', 2)}['c']",
        "n = dict(zip(['a', 'b'], (3, 4))).get('b', 0)",
        "d = {'a': 1}; d.update(a=2); d |= {'b': 2}; n = d.pop('a') + d.setdefault('b', 9) + d.get('a', 0)",
        "l = [1]; same = l; same += [2]; l.append(3); l.insert(0, 0); n = len(l)",
        "n = '{}{x:d}'.format('', x=4).strip()",
        "n = ('%s-%d' % ('a', 4)).split('-')[1]",
        "n = ''.join(['x', '4'])[1:]",
        "n = 0\nfor i in range(9):\n    if i == 4: break\n    n += 1\nelse: n = 0",
        "n = 0\nfor i in range(8):\n    if i % 2: continue\n    n += 1",
        "def f(a, b=3, *more, **named): return a + b + len(more) + len(named)\nn = f(1)",
        "def f(**named): return named['a']\nn = f(**{'a': 4})",
        "n = 1\ndef f():\n    global n\n    n = 4\nf()",
        "n = 4\ndef f(): n = 1\nf()",
        "times = lambda a: lambda b: a * b\nn = times(2)(2)",
        "class S:\n    size = 4\nn = S.size",
        "class S:\n    def __init__(s, a): s.a = a\n    def twice(s): return 2 * s.a\nn = S(2).twice()",
        "@dataclass\nclass S:\n    a: int\n    b: int = 3\ns = S(1); n = s.a + s.b",
        "from types import SimpleNamespace as S; n = S(a=4).a",
        "import copy; a = {'l': [4]}; b = copy.deepcopy(a); b['l'][0] = 1; n = a['l'][0]",
        "match 'b':\n    case 'a': n = 1\n    case 'b': n = 4\n    case _: n = 2",
        "n = 1\nif __name__ == '__main__': n = 4",
        "os.environ['N'] = '4'; n = int(os.getenv('N', 1))",
        "if unseen(): n = 4\nelse: n = 2 + 2",
        "n = 1\nif unseen(): n = 4\nelse: raise SystemExit",
        "def f():\n    if unseen(): raise ValueError\n    return 4\nn = f()",
        "n = 4\nwhile unseen(): print(n)",
        "d = {'a': 4}; print(d); log.info(d); total = measure(d); n = d['a']",
        "try: import fast\nexcept ImportError: n = 1\nelse: n = 4",
        "n = 4\n" + "for i in range(999):\n    for j in range(999): train(i, j)\n" * 12,
        "with open('f') as f: n = 4",
    ],
)
def test_what_is_settled_is_worked_out(source):
    assert value_of(source) == "4"


@pytest.mark.parametrize(
    ("source", "placeholder"),
    [
        ("n = int(os.environ['GPUS']) * 2", "${GPUS}"),
        ("from os import getenv; n = getenv('GPUS', '4')", "${GPUS}"),
        ("n = f'run-{os.environ.get(\"USER\")}-' + str(2)", "run-${USER}-2"),
        ("n = parser.parse_args().workers", "${parser.parse_args().workers}"),
        ("from settings import WORKERS as n", "${settings.WORKERS}"),
        ("n = 1\nif unseen(): n = 4", "${n}"),
        ("n = 1 if os.getenv('SMALL') else 4", "${SMALL}"),
        ("n = os.getenv('N') or 4", "${N}"),
        ("n = 1\nfor _ in unseen(): n += 1", "${n}"),
        ("a = n = 1\nwhile unseen(): n = a; a = 2", "${n}"),
        ("n = 0\nfor i in range(3):\n    if unseen(): break\n    n += 1", "${n}"),
        ("n = 0\nfor i in range(10 ** 9):\n    for j in range(10 ** 9): n += 1", "${n}"),
        ("try: n = 4\nexcept OSError: n = 1", "${n}"),
        ("def f():\n    if unseen(): return 1\n    return 4\nn = f()", "${f()}"),
        ("def f(a): return f(a)\nn = f(1)", "${f()}"),
        ("@cached\ndef f(): return 4\nn = f()", "${f()}"),
        ("d = {'a': 4}; tweak(d); n = d['a']", "${tweak}"),
        ("d = {}\nif unseen(): d['a'] = 1\nn = d.get('a', 4)", "${a}"),
        ("l = [1]\nif unseen(): l.append(2)\nn = len(l)", "${a branch}"),
        ("class Size(Enum):\n    big = 4\nn = Size.big", "${Size.big}"),
        ("n = 1 // 0", "${an expression}"),
        ("n = 9 ** 9 ** 9", "${an expression}"),
        ("n = 'x' * 10 ** 12", "${an expression}"),
        ("n = f'{1:>999999999999}'", "${an expression}"),
        ("n = '{0.__class__}'.format(1)", "${an expression}"),
    ],
)
def test_what_is_not_becomes_a_placeholder(source, placeholder):
    assert value_of(source) == placeholder


def test_a_variable_stands_for_the_environment():
    assert value_of("n = int(os.getenv('GPUS', 1)) * 2", {"GPUS": "4"}) == "8"


def test_a_function_is_followed_with_its_callers_arguments_or_else_with_unknown_ones():
    inputs = read("""
        def launch(name, size=2):
            Cluster(ClusterConfiguration(name, num_workers=size)).apply()
        def main():
            launch("small")
            launch("large", size=8)
        def unused(size=3):
            Cluster(ClusterConfiguration("other", num_workers=size)).apply()
    """)

    sizes = {each.data["metadata"]["name"]: workers_of(each)[0]["replicas"] for each in inputs.documents}
    assert sizes == {"small": 2, "large": 8, "other": "${size}"}


def test_configurations_from_two_branches_keep_what_they_share():
    (document,) = read("""
        options = {"worker_cpu_requests": "500m"}
        if os.getenv("GPU"):
            options["worker_extended_resource_requests"] = {"nvidia.com/gpu": 1}
            config = ClusterConfiguration("a", num_workers=2, **options)
        else:
            config = ClusterConfiguration("a", num_workers=2, **options)
        Cluster(config).apply()
    """).documents

    (group,) = workers_of(document)
    requests = group["template"]["spec"]["containers"][0]["resources"]["requests"]
    assert (group["replicas"], requests) == (
        2,
        {"cpu": "500m", "memory": "3G", "nvidia.com/gpu": "${nvidia.com/gpu}"},
    )


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("n = " + "1 + " * 150 + "1", "100 levels of nesting in a script"),
        (
            "".join(f"def f{i}():\n    " + f"f{i + 1}();" * 9 + "\n" for i in range(11)) + "f0()",
            "200,000 steps",
        ),
        ("#" * 2**20, "1 MiB of Python in one file"),
    ],
    ids=["depth", "steps", "size"],
)
def test_a_script_past_a_limit_is_named_and_skipped(source, limit):
    inputs = read(source)

    assert limit in inputs.notices[0].problem
    assert [each.path for each in inputs.skipped] == ["project/launch.py"]
