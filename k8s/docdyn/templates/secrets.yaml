{{- range $name, $data := include "docdyn.credentials" . | fromJson }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "docdyn.labels" (list $ "credentials") | nindent 4 }}
type: {{ hasKey $data "tls.key" | ternary "kubernetes.io/tls" "Opaque" }}
data: {{- toYaml $data | nindent 2 }}
{{- end }}
