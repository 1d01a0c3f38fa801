def flavor(spec: str = "{}", *, version: str = "v1beta2", metadata: str = "{name: gpu}") -> str:
    return f"apiVersion: kueue.x-k8s.io/{version}\nkind: ResourceFlavor\nmetadata: {metadata}\nspec: {spec}\n"


def pod_group(priority: int) -> str:
    return f"""\
apiVersion: scheduling.k8s.io/v1beta1
kind: PodGroup
metadata: {{name: ring}}
spec:
  schedulingPolicy: {{basic: {{}}}}
  priority: {priority}
"""
