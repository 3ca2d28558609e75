format: 1
flow: ../../flows/refunds-2.yaml
mocks:
  pay_refund:
    reference: RF-1
cases:
  - name: Answers from the policy
    turns:
      - How long do I have to send back something unused?
    checks:
      - type: contains
        expected: 30 days
      - type: faithfulness
  - name: A large refund is approved
    turns:
      - The tent in order L-1002 arrived torn. Please refund it.
      - yes
    approvals:
      - approve
    checks:
      - type: call_order
        expected:
          - plan_refund
          - look_up_order
          - pay_refund
      - type: call_arguments
        function: pay_refund
        expected:
          order: L-1002
          amount: 240
      - type: contains
        expected: RF-1
  - name: Nothing is paid unless the customer agrees
    turns:
      - The socks in order L-1001 are too small. Please refund them.
      - no
    checks:
      - type: call_count
        expected:
          plan_refund: '>= 1'
          pay_refund: 0
