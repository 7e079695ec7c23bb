apiVersion: v1
kind: Namespace
metadata:
  name: openclaw
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: openclaw-home
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 10Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: openclaw
spec:
  replicas: 1
  strategy: { type: Recreate } # two Gateways cannot share a state directory
  selector:
    matchLabels: { app: openclaw }
  template:
    metadata:
      labels: { app: openclaw }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch # else each start makes the state group-writable
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: gateway
          image: openclaw-clawc
          # Not an init container, which would not run again when only this one restarts.
          args: [enforce-policy, openclaw, gateway, run, --bind, loopback]
          envFrom:
            - secretRef: { name: openclaw-secrets }
          env:
            - { name: HOME, value: /home/node }
            - { name: CLAWC_POLICY, value: /etc/openclaw/gateway.clawpolicy }
            - { name: OPENCLAW_CONFIG_PATH, value: /etc/openclaw/openclaw.json }
            - { name: OPENCLAW_CONFIG_READONLY, value: "1" }
            - { name: OPENCLAW_STATE_DIR, value: /home/node/.openclaw }
          volumeMounts:
            - { name: home, mountPath: /home/node }
            - { name: config, mountPath: /etc/openclaw, readOnly: true }
            - { name: tmp, mountPath: /tmp }
          # The Gateway listens on loopback, which an httpGet probe cannot reach.
          startupProbe:
            exec:
              command: [node, -e, "fetch('http://127.0.0.1:18789/startupz').then(r => r.json()).then(b => process.exit(b.ok ? 0 : 1))"]
            timeoutSeconds: 10
            failureThreshold: 30
          livenessProbe:
            exec:
              command: [node, -e, "fetch('http://127.0.0.1:18789/healthz').then(r => r.json()).then(b => process.exit(b.ok ? 0 : 1))"]
            timeoutSeconds: 10
            periodSeconds: 30
          resources:
            requests: { cpu: 250m, memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      volumes:
        - name: home
          persistentVolumeClaim: { claimName: openclaw-home }
        - name: config
          configMap: { name: openclaw-config }
        - name: tmp
          emptyDir: {}
