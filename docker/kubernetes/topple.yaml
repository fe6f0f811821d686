# Set the image and the brokers, and create the secret. Any other TOPPLE_ variable may go in it too, such as a Kafka login.
#   kubectl create secret generic topple \
#     --from-literal=TOPPLE_HTTP_TOKENS_OPS_SECRET="$(openssl rand -hex 32)" \
#     --from-literal=TOPPLE_HTTP_TOKENS_METRICS_SECRET="$(openssl rand -hex 32)"
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: topple
spec:
  serviceName: topple-instances
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: topple}
  template:
    metadata:
      labels: {app.kubernetes.io/name: topple}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The transaction timeout under the default limits.cascade.
      terminationGracePeriodSeconds: 300
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: topple}
      containers:
        - name: topple
          image: topple:0.1.0
          envFrom:
            - secretRef: {name: topple}
          env:
            - {name: TOPPLE_BOOTSTRAP_SERVERS, value: "kafka:9092"}
            - {name: TOPPLE_HTTP_TOKENS_OPS_ROLE, value: admin}
            - {name: TOPPLE_LOG_FORMAT, value: json}
            - name: TOPPLE_HTTP_ADVERTISED_HOST
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          ports:
            - {name: http, containerPort: 21080}
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/topple}
            # RocksDB and the compression libraries unpack their native code here.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: topple
spec:
  selector: {app.kubernetes.io/name: topple}
  ports:
    - {name: http, port: 21080, targetPort: http}
---
# Lists every instance, ready or not, for Prometheus to scrape.
apiVersion: v1
kind: Service
metadata:
  name: topple-instances
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: topple}
  ports:
    - {name: http, port: 21080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: topple
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: topple}
