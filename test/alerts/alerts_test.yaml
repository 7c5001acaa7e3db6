# Run by `make check-alerts`. Time starts at the epoch.
rule_files: [../../cluster/monitoring/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'steady_certificate_expiry_timestamp_seconds{name="unused",auto_renewable="false"}', values: 1700000x90}
      - {series: 'steady_certificate_expiry_timestamp_seconds{name="renewing",auto_renewable="true"}', values: 1700000x90}
      - {series: 'steady_certificate_expiry_timestamp_seconds{name="new",auto_renewable="false"}', values: 9000000x90}
      - {series: 'steady_certificate_expiry_timestamp_seconds{name="late",auto_renewable="true"}', values: 500000x90}
      - {series: 'steady_resource_condition_false{condition="Synced",name="held",kind="Addon",reason="UpdateFailed"}', values: 1x90}
      - {series: 'steady_resource_condition_false{condition="Synced",name="held",kind="Addon",reason="ReconcilePaused"}', values: 1x90}
      - {series: 'steady_resource_condition_false{condition="Synced",name="held",kind="Addon",reason="AWSUnavailable"}', values: _x80 1x10}
      - {series: 'steady_resource_condition_false{condition="Ready",name="down",kind="Certificate",reason="Revoked"}', values: 1x90}
      - {series: 'steady_resource_condition_false{condition="Ready",name="down",kind="Certificate",reason="PendingValidation"}', values: 1x90}
      - {series: 'steady_resource_condition_false{condition="Ready",name="down",kind="Addon",reason="Degraded"}', values: _x80 1x10}
      - {series: 'steady_resource_condition_false{condition="Ready",name="spoke",reason="PendingAcceptance"}', values: 1x90}
      - {series: 'steady_resource_condition_false{condition="Ready",name="new",reason="PendingAcceptance"}', values: _x60 1x30}
      - {series: 'steady_addon_version_info{name="blocked",waiting_for="CanaryFailed"}', values: 1x90}
      - {series: 'steady_addon_version_info{name="soaking",waiting_for="Soak"}', values: 1x90}
      - {series: 'steady_aws_calls_total{service="acm",operation="DescribeCertificate",result="success"}', values: 0+90x90}
      - {series: 'steady_aws_calls_total{service="acm",operation="DescribeCertificate",result="throttled"}', values: 0+10x90}
      - {series: 'steady_aws_throttles_total{service="acm",operation="DescribeCertificate"}', values: 0+10x90}
      - {series: 'steady_aws_calls_total{service="eks",operation="DescribeAddon",result="success"}', values: 0+100x90}
      - {series: 'steady_aws_throttles_total{service="eks",operation="DescribeAddon"}', values: 0+1x90}
    promql_expr_test:
      - expr: count by (alertname, name, reason, operation) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples:
          - {labels: '{alertname="SteadyCertificateWillNotRenew",name="unused"}', value: 1}
          - {labels: '{alertname="SteadyCertificateAboutToExpire",name="late"}', value: 1}
          - {labels: '{alertname="SteadyResourceHeld",name="held",reason="UpdateFailed"}', value: 1}
          - {labels: '{alertname="SteadyResourceNotReady",name="down",reason="Revoked"}', value: 1}
          - {labels: '{alertname="SteadyThrottled",operation="DescribeCertificate"}', value: 1}
          - {labels: '{alertname="SteadyRolloutBlocked",name="blocked"}', value: 1}
          - {labels: '{alertname="SteadyAttachmentNotAccepted",name="spoke"}', value: 1}
