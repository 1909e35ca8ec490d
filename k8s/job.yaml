# Runs a study on the chart's coordinator, reading the corpus from a volume and
# leaving the results there, in a folder named after the Job:
#
#   kubectl create -f k8s/job.yaml
#
# It assumes a release named docdyn in the same namespace. Change the three
# lines marked "yours".
apiVersion: batch/v1
kind: Job
metadata:
  generateName: study-
spec:
  backoffLimit: 3
  # With this policy, a Pod is replaced only once it has ended.
  podFailurePolicy:
    rules:
      # An eviction or a preemption does not count as an attempt.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # Bad input or wrong usage would be as bad the next time. docdyn rides
      # out a restart of the coordinator by itself.
      - action: FailJob
        onExitCodes: {operator: In, values: [1, 2]}
  template:
    metadata:
      labels:
        docdyn-client: "true" # Admitted by the chart's NetworkPolicy.
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: docdyn
          image: docdyn:0.2.0 # yours
          command: [docdyn, run]
          args:
            - /corpus/documents.jsonl # yours
            - --out=/corpus/results/$(JOB_NAME)
            - --overwrite # What an earlier Pod of this Job left.
          env:
            - name: JOB_NAME
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}
            # The same in every Pod of this Job, so a retry takes up the work.
            - name: DOCDYN_REQUEST_ID
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/controller-uid']"}
            - {name: DOCDYN_COORDINATOR, value: "docdyn:7460"}
            - {name: DOCDYN_PATIENCE, value: "900"}
            - {name: DOCDYN_TLS_CA, value: /credentials/ca.crt}
            - {name: DOCDYN_TOKEN_FILE, value: /credentials/token}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: corpus, mountPath: /corpus}
            - {name: credentials, mountPath: /credentials, readOnly: true}
      volumes:
        - name: corpus
          persistentVolumeClaim:
            claimName: corpus # yours
        - name: credentials
          projected:
            sources:
              - secret: {name: docdyn-tls, items: [{key: ca.crt, path: ca.crt}]}
              - secret: {name: docdyn-client-token}
