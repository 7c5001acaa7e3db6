apiVersion: v1
kind: Namespace
metadata:
  name: provider-aws-steady
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: provider-aws-steady
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: provider-aws-steady
  template:
    metadata:
      labels:
        app.kubernetes.io/name: provider-aws-steady
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      serviceAccountName: provider-aws-steady
      containers:
        - name: provider
          image: provider-aws-steady
          args: [--leader-election]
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
