def flavor(spec: str = "{}", *, version: str = "v1beta2", metadata: str = "{name: gpu}") -> str:
    return f"apiVersion: kueue.x-k8s.io/{version}\nkind: ResourceFlavor\nmetadata: {metadata}\nspec: {spec}\n"


def pod(setting: str) -> str:
    return f"""\
apiVersion: v1
kind: Pod
metadata: {{name: train}}
spec:
  {setting}
  containers: [{{name: main, image: solver}}]
"""
