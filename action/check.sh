#!/usr/bin/env bash
# The Action's main step. It records qlint's status instead of failing, so that the upload still runs.
set -euo pipefail

flags=()
read -r -d '' -a flags <<<"$INPUT_ARGS" || true
[ -z "$INPUT_CONFIG" ] || flags+=("--config=$INPUT_CONFIG")
[ -z "$INPUT_SCOPE" ] || flags+=("--scope=$INPUT_SCOPE")
[ -z "$INPUT_FAIL_ON" ] || flags+=("--fail-on=$INPUT_FAIL_ON")
[ "$INPUT_FAIL_ON_SKIPPED" != true ] || flags+=(--fail-on-skipped)
flags+=(--)
while read -r path; do
  [ -z "$path" ] || flags+=("$path")
done <<<"$INPUT_PATHS"

sarif=${INPUT_SARIF_FILE:-$SCRATCH/qlint.sarif}
case $sarif in /* | [A-Za-z]:*) ;; *) sarif=$PWD/$sarif ;; esac

summarise_change() {
  # A default checkout is one commit deep. Where this fetch fails, qlint says what is missing.
  git cat-file -e --end-of-options "$INPUT_BASE^{commit}" 2>/dev/null ||
    git fetch --quiet --no-tags --depth=1 --end-of-options origin "$INPUT_BASE" || true
  "$QLINT" diff "--base=$INPUT_BASE" "--format=markdown=$SCRATCH/diff.md" "${flags[@]}" || true
  if [ -f "$SCRATCH/diff.md" ]; then
    cat "$SCRATCH/diff.md"
  else
    printf '## qlint diff\n\nThis change could not be compared with its base. The log says why.\n'
  fi >>"$GITHUB_STEP_SUMMARY"
  echo >>"$GITHUB_STEP_SUMMARY"
}

# Code frames quote manifests, and the runner would obey a workflow command in them.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
status=0
"$QLINT" check --color=always --format=text "--format=sarif=$sarif" \
  "--format=github=$SCRATCH/annotations" "--format=markdown=$SCRATCH/check.md" "${flags[@]}" 2>&1 || status=$?
if [ "$INPUT_SUMMARY" = true ] && [ -f "$SCRATCH/check.md" ]; then
  [ -z "$INPUT_BASE" ] || summarise_change 2>&1
  cat "$SCRATCH/check.md" >>"$GITHUB_STEP_SUMMARY"
fi
echo "::$token::"

if [ "$INPUT_ANNOTATIONS" = true ] && [ -f "$SCRATCH/annotations" ]; then
  cat "$SCRATCH/annotations"
fi
# An incomplete run's SARIF would close alerts that still hold.
[ "$status" -le 1 ] || sarif=
printf 'exit-status=%s\nsarif-file<<%s\n%s\n%s\n' "$status" "$token" "$sarif" "$token" >>"$GITHUB_OUTPUT"
