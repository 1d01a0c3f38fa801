name: qlint
description: Say before the merge what Kueue, Volcano and Kubernetes gang scheduling will do with your manifests.
branding:
  icon: list
  color: blue

inputs:
  paths:
    description: Files and folders, one a line. By default those of the configuration, or else the working directory.
    default: ""
  args:
    description: More flags for qlint, such as `--kueue-version 0.18`. Split at white space, with no quoting.
    default: ""
  working-directory:
    description: Where qlint runs.
    default: .
  config:
    description: The configuration file, if it is not the nearest qlint.toml or pyproject.toml.
    default: ""
  scope:
    description: auto, partial or complete.
    default: ""
  fail-on:
    description: The mildest finding that fails the job (error, warning or note), or never.
    default: ""
  fail-on-skipped:
    description: Fail if anything about queues could not be read or rendered.
    default: "false"
  annotations:
    description: Annotate the files.
    default: "true"
  summary:
    description: Write the findings to the job summary.
    default: "true"
  base:
    description: The commit that the job summary compares with. By default a pull request's base; empty for none.
    default: ${{ github.event.pull_request.base.sha }}
  sarif-file:
    description: Where to write the SARIF file. By default in the runner's temporary folder.
    default: ""
  upload-sarif:
    description: "Upload it to code scanning, which needs the permission `security-events: write`."
    default: "false"
  category:
    description: The code scanning category, which keeps several uploads apart.
    default: qlint

outputs:
  sarif-file:
    description: The SARIF file's path. Empty if qlint wrote none.
    value: ${{ steps.check.outputs.sarif-file }}
  exit-status:
    description: qlint's exit status.
    value: ${{ steps.check.outputs.exit-status }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install qlint from this action's own ref
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        home=$(mktemp -d "$RUNNER_TEMP/qlint.XXXXXX")
        "$PYTHON" -m venv "$home/venv"
        bin="$home/venv/bin"
        [ -d "$bin" ] || bin="$home/venv/Scripts"
        "$bin/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        printf 'qlint=%s\nhome=%s\n' "$bin/qlint" "$home" >>"$GITHUB_OUTPUT"

    - id: check
      name: Run qlint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        QLINT: ${{ steps.install.outputs.qlint }}
        SCRATCH: ${{ steps.install.outputs.home }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_SCOPE: ${{ inputs.scope }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FAIL_ON_SKIPPED: ${{ inputs.fail-on-skipped }}
        INPUT_ANNOTATIONS: ${{ inputs.annotations }}
        INPUT_SUMMARY: ${{ inputs.summary }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"

    - id: upload
      name: Upload the SARIF file
      if: inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != ''
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - id: verdict
      name: Fail if qlint did
      shell: bash
      env:
        STATUS: ${{ steps.check.outputs.exit-status }}
      run: exit "$STATUS"
