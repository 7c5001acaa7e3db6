# A further shard. Apply it in the provider's namespace, whose ServiceAccount it shares.
# For each shard, change the name and the label value gold. See docs/shards.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: provider-aws-steady-gold
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: provider-aws-steady-gold
  template:
    metadata:
      labels:
        app.kubernetes.io/name: provider-aws-steady-gold
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      serviceAccountName: provider-aws-steady
      containers:
        - name: provider
          # The package is also the image.
          image: registry.example.org/provider-aws-steady:v0.1.0
          args:
            - --leader-election
            - --watch-label-selector=example.org/shard=gold
            - --aws-quota-share=0.45
          ports:
            - {name: metrics, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: 8081}
          readinessProbe:
            httpGet: {path: /readyz, port: 8081}
          env:
            # Go collects garbage more often as the process nears the limit below.
            - name: GOMEMLIMIT
              valueFrom:
                resourceFieldRef: {resource: limits.memory}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: RuntimeDefault
