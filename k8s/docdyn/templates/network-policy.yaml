{{- if .Values.networkPolicy.enabled }}
{{- $coordinator := list . "coordinator" }}
{{- $worker := list . "worker" -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "docdyn.name" . }}-coordinator
  labels: {{- include "docdyn.labels" $coordinator | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "docdyn.selector" $coordinator | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: grpc}]
      from:
        - podSelector:
            matchLabels: {{- include "docdyn.selector" $worker | nindent 14 }}
        {{- with .Values.networkPolicy.clients }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    {{- /* An empty `from` would admit everyone. */}}
    {{- with .Values.networkPolicy.scrapers }}
    - ports: [{port: metrics}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "docdyn.name" . }}-worker
  labels: {{- include "docdyn.labels" $worker | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "docdyn.selector" $worker | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 7460}]
      to:
        - podSelector:
            matchLabels: {{- include "docdyn.selector" $coordinator | nindent 14 }}
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
{{- end }}
