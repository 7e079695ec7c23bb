apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: openclaw
resources: [kubernetes.yaml]

images:
  - name: openclaw-clawc
    newName: registry.example.com/openclaw-clawc # where you pushed the Dockerfile's image
    newTag: 2026.9.6

# A generated name holds a hash of the content, so a new policy replaces the pod.
configMapGenerator:
  - name: openclaw-config
    files: [gateway.clawpolicy, build/openclaw.json]
secretGenerator:
  - name: openclaw-secrets
    envs: [secrets.env]
