# Prometheus alert rules. For the Prometheus Operator, use this as a PrometheusRule's spec.
groups:
  - name: provider-aws-steady
    rules:
      - alert: SteadyCertificateWillNotRenew
        expr: steady_certificate_expiry_timestamp_seconds{auto_renewable="false"} - time() < 21 * 86400
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: Certificate {{ $labels.namespace }}/{{ $labels.name }} has under 21 days left, and AWS will not renew it.
          description: Its AutoRenewable condition says why.
      - alert: SteadyCertificateAboutToExpire
        expr: steady_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 1h
        labels:
          severity: critical
        annotations:
          summary: Certificate {{ $labels.namespace }}/{{ $labels.name }} has under 7 days left.
          description: See its AutoRenewable and Renewed conditions.
      - alert: SteadyResourceHeld
        expr: max by (kind, namespace, name, reason) (steady_resource_condition_false{condition="Synced",reason!="ReconcilePaused"})
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has not been Synced for 30 minutes, for {{ $labels.reason }}.'
          description: The message of its Synced condition says what to do.
      - alert: SteadyResourceNotReady
        expr: |
          max by (kind, namespace, name, reason)
            (steady_resource_condition_false{condition="Ready",reason!~"Creating|Deleting|PendingValidation|PendingAcceptance"})
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has not been Ready for 15 minutes, for {{ $labels.reason }}.'
          description: The message of its Ready condition says why.
      - alert: SteadyAttachmentNotAccepted
        expr: max by (namespace, name) (steady_resource_condition_false{condition="Ready",reason="PendingAcceptance"})
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: Attachment {{ $labels.namespace }}/{{ $labels.name }} has waited an hour for the gateway's owner to accept it.
          description: Ask the owner to accept it, or set spec.forProvider.gatewayOwner so that the provider does.
      - alert: SteadyRolloutBlocked
        expr: max by (namespace, name, addon, target) (steady_addon_version_info{waiting_for="CanaryFailed"})
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Addon {{ $labels.namespace }}/{{ $labels.name }} does not move to {{ $labels.target }}, because a canary has failed.
          description: Its status.rollout.message names the canary.
      - alert: SteadyThrottled
        expr: |
          sum by (service, operation) (rate(steady_aws_throttles_total[10m]))
            / sum by (service, operation) (rate(steady_aws_calls_total[10m])) > 0.05
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: AWS throttles over 5% of the calls to {{ $labels.operation }}.
          description: Something else uses the same quota. Lower --aws-quota-share, or raise --poll.
