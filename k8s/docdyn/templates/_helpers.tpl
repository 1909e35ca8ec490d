{{/* Short enough for the labels that a StatefulSet derives from its name. */}}
{{- define "docdyn.name" -}}
{{- $name := contains "docdyn" .Release.Name | ternary .Release.Name (print .Release.Name "-docdyn") }}
{{- if gt (len $name) 40 }}{{ fail (printf "%q is over 40 characters: shorten the release's name" $name) }}{{ end }}
{{- $name }}
{{- end }}

{{- define "docdyn.tlsSecret" -}}
{{ .Values.tls.existingSecret | default (print (include "docdyn.name" .) "-tls") }}
{{- end }}

{{/* Takes (list $ ROLE), where ROLE is "client" or "worker". */}}
{{- define "docdyn.tokenSecret" -}}
{{- $root := first . }}
{{- (get $root.Values.tokens (last .)).existingSecret | default (printf "%s-%s-token" (include "docdyn.name" $root) (last .)) }}
{{- end }}

{{/* The templates below take (list $ COMPONENT). */}}

{{- define "docdyn.selector" -}}
app.kubernetes.io/name: docdyn
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "docdyn.labels" -}}
{{- $root := first . -}}
{{ include "docdyn.selector" . }}
app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end }}

{{- define "docdyn.podMetadata" -}}
{{- $root := first . -}}
labels: {{- include "docdyn.labels" . | nindent 2 }}
annotations:
  {{- /* The programs read credentials once, so new ones need new Pods. */}}
  checksum/credentials: {{ include "docdyn.credentials" $root | sha256sum }}
  {{- with (get $root.Values (last .)).podAnnotations }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{- define "docdyn.podSpec" -}}
{{- $values := (first .).Values -}}
automountServiceAccountToken: false
{{- /* A Service named docdyn would set DOCDYN_* variables. */}}
enableServiceLinks: false
securityContext: {{- toYaml $values.podSecurityContext | nindent 2 }}
imagePullSecrets: {{- toYaml $values.image.pullSecrets | nindent 2 }}
{{ pick (get $values (last .)) "nodeSelector" "tolerations" "affinity" | toYaml }}
{{- end }}

{{- define "docdyn.container" -}}
{{- $root := first . }}
{{- $image := $root.Values.image -}}
name: {{ last . }}
image: {{ print $image.repository ":" ($image.tag | default $root.Chart.AppVersion) | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
command: [docdyn-{{ last . }}]
resources: {{- toYaml (get $root.Values (last .)).resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}
