name: Tessera
description: Puts the static `tessera` command on the PATH, and runs golden tests with it.
inputs:
  scenes:
    description: The scene files or folders to test, one a line. With none, the command is only installed.
  options:
    description: More words for `tessera test`, one a line, such as `--max-delta=4`.
  artifact:
    description: The name under which a failure's report is uploaded.
    default: golden-report
  binary:
    description: The path of a static binary. With none, it is built from the action's own sources, and cached.
runs:
  using: composite
  # Inputs reach the script as variables, so no shell reads them as code.
  steps:
    - if: inputs.binary == ''
      id: sources
      shell: sh
      run: sh "$GITHUB_ACTION_PATH/scripts/action.sh" key
    - if: inputs.binary == ''
      id: cache
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.sources.outputs.key }}
        path: ${{ runner.temp }}/tessera-bin
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: sh
      run: sh "$GITHUB_ACTION_PATH/scripts/action.sh" build
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.sources.outputs.key }}
        path: ${{ runner.temp }}/tessera-bin
    - shell: sh
      env:
        BINARY: ${{ inputs.binary }}
      run: sh "$GITHUB_ACTION_PATH/scripts/action.sh" install
    - if: inputs.scenes != ''
      id: test
      shell: sh
      env:
        SCENES: ${{ inputs.scenes }}
        OPTIONS: ${{ inputs.options }}
      run: sh "$GITHUB_ACTION_PATH/scripts/action.sh" test
    - if: ${{ !cancelled() && steps.test.outcome == 'failure' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/tessera-report
