apiVersion: 1
providers:
  - name: topple
    type: file
    options: {path: /etc/grafana/dashboards}
