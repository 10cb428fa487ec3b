name: search_quality
config-version: 2
profile: search_quality
seed-paths: [../../fixtures]
seeds:
  search_quality:
    +enabled: false
    clicks:
      +enabled: true
flags:
  send_anonymous_usage_stats: false
