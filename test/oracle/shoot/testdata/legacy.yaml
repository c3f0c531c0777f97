# On an old version, with all that later ones withdraw.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: legacy, namespace: garden-shop, generation: 3}
spec:
  cloudProfileName: aws
  secretBindingName: shop-aws
  region: eu-west-1
  seedName: aws-eu1
  addons:
    kubernetesDashboard: {enabled: true}
    nginxIngress: {enabled: true, config: {use-gzip: "true"}, loadBalancerSourceRanges: [10.0.0.0/8]}
  dns:
    domain: legacy.example.com
    providers:
      - {type: aws-route53, primary: true, secretName: route53}
      - {type: azure-dns, credentialsRef: {apiVersion: v1, kind: Secret, name: azure}}
  networking: {type: calico, ipFamilies: [IPv4, IPv6], nodes: 10.250.0.0/16}
  kubernetes:
    version: 1.33.5
    kubeAPIServer:
      enableAnonymousAuthentication: true
      watchCacheSizes: {default: 100, resources: [{apiGroup: apps, resource: deployments, size: 10}]}
      serviceAccountConfig: {issuer: "https://a.example", acceptedIssuers: ["https://b.example:8443/x"]}
      apiAudiences: [kubernetes]
    kubeScheduler: {kubeMaxPDVols: "20"}
    kubeProxy: {mode: IPVS}
    clusterAutoscaler: {startupTaints: [workload]}
  provider:
    type: aws
    workers:
      - name: general
        minimum: 1
        maximum: 3
        machine: {type: m6i.large, image: {name: gardenlinux, version: 1877.4.0}}
        kubernetes: {version: 1.32.0, kubelet: {maxPods: 64}}
        volume: {name: root, size: 50Gi}
        dataVolumes: [{name: kubelet, size: 10Gi}]
        sysctls: {vm.swappiness: "10"}
        cri: {name: containerd, containerRuntimes: [{type: gvisor}]}
        caBundle: |
          -----BEGIN CERTIFICATE-----
          MIIBeTCCAR+gAwIBAgIUdTrhsYNtoSh+UTsvShSCMpcWKOYwCgYIKoZIzj0EAwIw
          EjEQMA4GA1UEAwwHZXhhbXBsZTAeFw0yNjEyMjUxMTU4MDBaFw0zNjEyMjIxMTU4
          MDBaMBIxEDAOBgNVBAMMB2V4YW1wbGUwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNC
          AARYbMsXvjDqgMQfXdrnw7gTW3VisF+HsAxmbDIZj4VpM6LtBieaYQnT608MATZ3
          qvdTUosrzCyIolYngvaTHTamo1MwUTAdBgNVHQ4EFgQUkZucK3M1fQdL2gkV9Lw8
          Ciz8ObgwHwYDVR0jBBgwFoAUkZucK3M1fQdL2gkV9Lw8Ciz8ObgwDwYDVR0TAQH/
          BAUwAwEB/zAKBggqhkjOPQQDAgNIADBFAiAa5qHRaiZDT0pPbsOsMS9p1+DM7L+l
          f/eX6hbnd4FMLgIhAPNWj5lFQoriJIoLT42dv9VaenZE1mSj2dpjnec+or/C
          -----END CERTIFICATE-----
status:
  uid: 7c1e4a52
  technicalID: shoot--shop--legacy
  clusterIdentity: legacy
  lastOperation: {type: Reconcile, state: Succeeded}
  advertisedAddresses: [{name: external, url: "https://a.example"}]
  credentials:
    encryptionAtRest: {provider: {type: aescbc}}
    rotation:
      certificateAuthorities: {phase: Prepared}
      serviceAccountKey: {phase: Prepared}
      etcdEncryptionKey: {phase: Prepared}
