{{- $self := list . "coordinator" -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "docdyn.name" . }}-coordinator
  labels: {{- include "docdyn.labels" $self | nindent 4 }}
spec:
  replicas: 1
  serviceName: {{ include "docdyn.name" . }}
  {{- /* Otherwise an upgrade could not replace a Pod that never became ready. */}}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "docdyn.selector" $self | nindent 6 }}
  template:
    metadata: {{- include "docdyn.podMetadata" $self | nindent 6 }}
    spec:
      {{- include "docdyn.podSpec" $self | nindent 6 }}
      containers:
        - {{- include "docdyn.container" $self | nindent 10 }}
          args:
            {{- /* A folder of its own, as some volumes come with files in them. */}}
            - --data-dir=/data/docdyn
            {{- /* Every address of the Pod, whether of IPv4 or IPv6. */}}
            - --listen=[::]:7460
            - --metrics-listen=[::]:9090
            - --tls-cert=/credentials/tls.crt
            - --tls-key=/credentials/tls.key
            - --client-token-file=/credentials/client.token
            - --worker-token-file=/credentials/worker.token
            {{- range .Values.coordinator.args }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: grpc, containerPort: 7460}
            - {name: metrics, containerPort: 9090}
          {{- /*
          The kubelet's gRPC probe does not speak TLS. The metrics are served
          only once gRPC is, and are read from the jobs and the scheduler, so
          they stop if either hangs.
          */}}
          startupProbe:
            httpGet: {path: /metrics, port: metrics}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 600
          readinessProbe:
            httpGet: {path: /metrics, port: metrics}
            timeoutSeconds: 10
          livenessProbe:
            httpGet: {path: /metrics, port: metrics}
            periodSeconds: 30
            timeoutSeconds: 20
            failureThreshold: 10
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: credentials, mountPath: /credentials, readOnly: true}
      volumes:
        - name: credentials
          projected:
            sources:
              - secret:
                  name: {{ include "docdyn.tlsSecret" . }}
                  items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]
              {{- range list "client" "worker" }}
              - secret:
                  name: {{ include "docdyn.tokenSecret" (list $ .) }}
                  items: [{key: token, path: {{ . }}.token}]
              {{- end }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.coordinator.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote .Values.coordinator.storage.size }}}
