apiVersion: platform.example.org/v1alpha1
kind: SpokeNetwork
metadata:
  name: payments
spec:
  region: us-west-1
  zones: [us-west-1a, us-west-1c]
  prefix: "10.20"
  transitGatewayId: tgw-0123456789abcdef0
  attachTier: private
