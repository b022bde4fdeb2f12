#!/usr/bin/env bash
# The review step of action.yml, which sets the FORETRACE_ variables.
set -euo pipefail

knows() { git rev-parse --quiet --verify --end-of-options "$1^{commit}" >/dev/null; }

# Until the token is printed again, no line that git or the reviewed code prints is a workflow command.
token=$(node -p 'crypto.randomUUID()')
echo "::stop-commands::$token"
trap 'echo "::$token::"' EXIT

# A checkout has one commit by default, and the review needs the one where the branch began.
if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
  git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" || true
fi
base=$FORETRACE_BASE
if ! knows "refs/remotes/origin/$base" && ! knows "$base"; then
  git fetch --quiet --no-tags origin "+refs/heads/$base:refs/remotes/origin/$base" ||
    git fetch --quiet --no-tags --end-of-options origin "$base" || true
fi
if [ "$base" != HEAD ] && knows "refs/remotes/origin/$base"; then base=origin/$base; fi

reports=$(mktemp -d "$RUNNER_TEMP/foretrace-XXXXXX")
arguments=("--base=$base")
for form in ftchanges html md sarif annotations; do arguments+=("--out=$reports/review.$form"); done
if [ "$FORETRACE_FAIL_ON_CHANGE" = true ]; then arguments+=(--fail-on-change); fi
if [ "$FORETRACE_FAIL_ON_UNREVIEWED" = true ]; then arguments+=(--fail-on-unreviewed); fi
if [ -n "$FORETRACE_MIN_SPEEDUP" ]; then arguments+=("--min-speedup=$FORETRACE_MIN_SPEEDUP"); fi
while IFS= read -r line; do
  line=${line%$'\r'}
  if [ -n "$line" ]; then arguments+=("$line"); fi
done <<<"$FORETRACE_ARGUMENTS"$'\n--\n'"$FORETRACE_PATHS"

status=0
node "$GITHUB_ACTION_PATH/dist/cli.js" review "${arguments[@]}" </dev/null || status=$?
trap - EXIT
echo "::$token::"

if [ ! -f "$reports/review.ftchanges" ]; then
  echo "## Foretrace could not review this change. The job's log says why." >>"$GITHUB_STEP_SUMMARY"
  exit "$status"
fi
cat "$reports/review.annotations"
# A summary of more than 1 MiB is refused whole.
head -c 1000000 "$reports/review.md" >>"$GITHUB_STEP_SUMMARY"
verdict=$(node -p 'JSON.parse(fs.readFileSync(process.argv[1])).verdict' "$reports/review.ftchanges")
printf 'verdict=%s\nsarif=%s\nreports=%s\n' "$verdict" "$reports/review.sarif" "$reports" >>"$GITHUB_OUTPUT"
exit "$status"
