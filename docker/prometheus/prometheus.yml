global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: topple
    authorization:
      credentials_file: /run/secrets/metrics-token
    static_configs:
      - targets: ["topple-1:21080", "topple-2:21080"]
