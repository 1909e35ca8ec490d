{{- $self := list . "worker" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "docdyn.name" . }}-worker
  labels: {{- include "docdyn.labels" $self | nindent 4 }}
spec:
  {{- if not .Values.worker.autoscaling.enabled }}
  replicas: {{ .Values.worker.replicas }}
  {{- end }}
  {{- /* Workers hand their tasks back, so an upgrade needs no spare room. */}}
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}
  selector:
    matchLabels: {{- include "docdyn.selector" $self | nindent 6 }}
  template:
    metadata: {{- include "docdyn.podMetadata" $self | nindent 6 }}
    spec:
      {{- include "docdyn.podSpec" $self | nindent 6 }}
      {{- /*
      A worker serves nothing, so it has no probes. It exits if it is refused,
      and the coordinator gives the tasks of one that hangs to another.
      */}}
      containers:
        - {{- include "docdyn.container" $self | nindent 10 }}
          args:
            - --coordinator={{ include "docdyn.name" . }}:{{ .Values.service.port }}
            - --tls-ca=/credentials/ca.crt
            - --token-file=/credentials/token
          env:
            - name: DOCDYN_THREADS
              valueFrom:
                resourceFieldRef: {resource: requests.cpu, divisor: "1"}
          volumeMounts:
            - {name: credentials, mountPath: /credentials, readOnly: true}
      volumes:
        - name: credentials
          projected:
            sources:
              - secret:
                  name: {{ include "docdyn.tlsSecret" . }}
                  items: [{key: ca.crt, path: ca.crt}]
              - secret:
                  name: {{ include "docdyn.tokenSecret" $self }}
                  items: [{key: token, path: token}]
