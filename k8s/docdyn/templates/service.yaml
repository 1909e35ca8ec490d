{{- $coordinator := list . "coordinator" -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "docdyn.name" . }}
  labels: {{- include "docdyn.labels" $coordinator | nindent 4 }}
  annotations: {{- toYaml .Values.service.annotations | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "docdyn.selector" $coordinator | nindent 4 }}
  {{- /* The metrics need no token, so a load balancer must not expose them. */}}
  ports:
    - {name: tls-grpc, port: {{ .Values.service.port }}, targetPort: grpc}
