name: Foretrace review
description: Runs the original and the new version of every function that a pull request changes, and says whether each behaves the same and is faster.
branding:
  icon: git-pull-request
  color: blue

inputs:
  base:
    description: The branch or commit that the change is against. By default, that of the pull request.
    default: ''
  paths:
    description: Review only the changes in these files and folders, one on each line.
    default: ''
  fail-on-change:
    description: Fail if the behaviour of any function changed.
    default: 'true'
  fail-on-unreviewed:
    description: Fail if any changed function could not be reviewed.
    default: 'false'
  min-speedup:
    description: Fail unless the whole change is at least this many times as fast.
    default: ''
  arguments:
    description: More arguments for `foretrace review`, one on each line, such as `--budget=10`.
    default: ''
  working-directory:
    description: A folder in the repository to review. Paths begin there.
    default: .

outputs:
  verdict:
    description: behaviour-changed, incomplete, faster, slower, depends or no-clear-difference.
    value: ${{ steps.review.outputs.verdict }}
  sarif:
    description: The path of the SARIF file.
    value: ${{ steps.review.outputs.sarif }}
  reports:
    description: The folder that holds the review as a web page, Markdown, SARIF and a file for `foretrace show`.
    value: ${{ steps.review.outputs.reports }}

# Inputs and branch names reach the shell only as variables, so that they stay text.
runs:
  using: composite
  steps:
    - name: Build Foretrace
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        if [ ! -f dist/cli.js ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
          npm run --silent build
        fi

    - name: Review the changes
      id: review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        FORETRACE_BASE: ${{ inputs.base || github.event.pull_request.base.ref || github.event.merge_group.base_sha || github.event.repository.default_branch }}
        FORETRACE_PATHS: ${{ inputs.paths }}
        FORETRACE_FAIL_ON_CHANGE: ${{ inputs.fail-on-change }}
        FORETRACE_FAIL_ON_UNREVIEWED: ${{ inputs.fail-on-unreviewed }}
        FORETRACE_MIN_SPEEDUP: ${{ inputs.min-speedup }}
        FORETRACE_ARGUMENTS: ${{ inputs.arguments }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
