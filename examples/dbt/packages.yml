packages:
  - git: "{{ env_var('PROBE_SQL_GIT_URL') }}"
    subdirectory: sql
    warn-unpinned: false
