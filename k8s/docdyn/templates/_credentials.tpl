{{/*
The data of each Secret that the chart owns, by name, as JSON. What the cluster
already holds is kept. The rest is random, so it is made once for all templates
and remembered in .Values, the one object that they share.
*/}}
{{- define "docdyn.credentials" -}}
{{- if not (hasKey .Values "credentials") }}
  {{- $secrets := dict }}

  {{- range $role, $token := .Values.tokens }}
    {{- if not $token.existingSecret }}
      {{- $name := include "docdyn.tokenSecret" (list $ $role) }}
      {{- $kept := (lookup "v1" "Secret" $.Release.Namespace $name).data }}
      {{- $_ := set $secrets $name ($kept | default (dict "token" (randAlphaNum 32 | b64enc))) }}
    {{- end }}
  {{- end }}

  {{- if not .Values.tls.existingSecret }}
    {{- $service := include "docdyn.name" . }}
    {{- $qualified := print $service "." .Release.Namespace }}
    {{- $hosts := list $service $qualified (print $qualified ".svc") (print $qualified ".svc.cluster.local") }}
    {{- $hosts = concat $hosts (list "localhost" "127.0.0.1" "::1") .Values.tls.extraHosts }}
    {{- $wanted := join "\n" $hosts | b64enc }}
    {{- $name := include "docdyn.tlsSecret" . }}
    {{- $data := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
    {{- if ne (get $data "hosts") $wanted }}
      {{- $addresses := list }}
      {{- $names := list }}
      {{- range $hosts }}
        {{- if regexMatch "^[0-9.]+$|:" . }}
          {{- $addresses = append $addresses . }}
        {{- else }}
          {{- $names = append $names . }}
        {{- end }}
      {{- end }}
      {{- $ca := genCA (print $service " authority") 3650 }}
      {{- $pair := genSignedCert $service $addresses $names 3650 $ca }}
      {{- $data = dict "hosts" $wanted "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key) }}
    {{- end }}
    {{- $_ := set $secrets $name $data }}
  {{- end }}

  {{- $_ := set .Values "credentials" $secrets }}
{{- end }}
{{- toJson .Values.credentials }}
{{- end }}
