name: fieldgate
description: Checks the Kubernetes manifests of a repository, and annotates the pull request.
inputs:
  paths:
    description: The files and folders to check, one to a line.
    default: .
  args:
    description: More flags of fieldgate check, split at spaces and line breaks. Most belong in .fieldgate.yaml.
    default: ""
  sarif-file:
    description: Where to write SARIF too, for upload-sarif.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - name: Build fieldgate
      shell: bash
      run: CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/fieldgate" ./cmd/fieldgate
    - name: Check
      shell: bash
      # Inputs reach the script as variables, so that they stay text.
      env:
        FIELDGATE_PATHS: ${{ inputs.paths }}
        FIELDGATE_ARGS: ${{ inputs.args }}
        FIELDGATE_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        set -f
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<<"$FIELDGATE_PATHS"
        check() {
          # shellcheck disable=SC2086 # The flags are meant to be split.
          "$RUNNER_TEMP/fieldgate" check $FIELDGATE_ARGS --output "$1" -- "${paths[@]:-.}"
        }

        # The last run gives the messages and the exit status.
        check markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
        if [ -n "$FIELDGATE_SARIF_FILE" ]; then
          check sarif >"$FIELDGATE_SARIF_FILE" 2>/dev/null || true
        fi
        check github
