# What Gardener's releases have, by their minor number: 148 is 1.148.
#   added, removed     the first release with it, and the first without; added is left out up to 1.140
#   goneBy, keptUntil  where no document names the release that removed it: one that lacks it, and one that has it

# From Gardener's docs/deployment/feature_gates.md. From the release in locked on, a gate can only be true.
gates:
  APIServerFastRollout: {removed: 92}
  APIServerSNI: {removed: 73}
  AdminKubeconfigRequest: {removed: 50}
  AllowlistSeedReferences: {added: 155}
  BackupEntryForGarden: {added: 142, locked: 153, removed: 154}
  CachedRuntimeClients: {removed: 50}
  ContainerdRegistryHostsDir: {removed: 88}
  CopyEtcdBackupsDuringControlPlaneMigration: {removed: 73}
  CoreDNSQueryRewriting: {removed: 101}
  CredentialsRotationWithoutWorkersRollout: {removed: 129}
  CustomDNSServerInNodeLocalDNS: {locked: 153}
  DenyInvalidExtensionResources: {removed: 50}
  DisableDNSProviderManagement: {removed: 60}
  DisableNginxIngressInGarden: {added: 142, locked: 155}
  DisableNginxIngressInSeed: {added: 142, locked: 155}
  DisableNginxIngressInShoot: {added: 142, locked: 155}
  DisableScalingClassesForShoots: {removed: 82}
  DisallowKubeconfigRotationForShootInDeletion: {removed: 38}
  DoNotCopyBackupCredentials: {locked: 134}
  ForceRestore: {removed: 66}
  FullNetworkPoliciesInRuntimeCluster: {removed: 74}
  HAControlPlanes: {removed: 74}
  HVPA: {removed: 109}
  HVPAForShootedSeed: {removed: 109}
  IPv6SingleStack: {removed: 107}
  KonnectivityTunnel: {removed: 27}
  LiveControlPlaneMigration: {added: 142}
  Logging: {removed: 41}
  MachineControllerManagerDeployment: {removed: 92}
  ManagedIstio: {removed: 70}
  MountHostCADirectories: {removed: 30}
  MutableShootSpecNetworkingNodes: {removed: 101}
  NewVPN: {removed: 127}
  NewWorkerPoolHash: {locked: 141, removed: 143}
  NodeAgentAuthorizer: {removed: 124}
  NodeLocalDNS: {removed: 26}
  RemoveAPIServerProxyLegacyPort: {removed: 123}
  RemoveHTTPProxyLegacyPort: {added: 148}
  ReversedVPN: {removed: 70}
  RotateSSHKeypairOnMaintenance: {removed: 51}
  SecretBindingProviderValidation: {removed: 55}
  SeedChange: {removed: 73}
  SeedKubeScheduler: {removed: 61}
  ShootCARotation: {removed: 60}
  ShootCredentialsBinding: {removed: 134}
  ShootForceDeletion: {removed: 120}
  ShootManagedIssuer: {removed: 111}
  ShootMaxTokenExpirationOverwrite: {removed: 51}
  ShootMaxTokenExpirationValidation: {removed: 51}
  ShootSARotation: {removed: 60}
  StrictAuditPolicyValidation: {added: 152}
  UseDNSRecords: {removed: 50}
  UseGardenerNodeAgent: {removed: 92}
  UseNamespacedCloudProfile: {removed: 129}
  UseUnifiedHTTPProxyPort: {locked: 144, removed: 145}
  VPAAndHPAForAPIServer: {removed: 109}
  VPAForETCD: {removed: 109}
  VPAInPlaceUpdates: {locked: 146, removed: 148}
  WorkerPoolKubernetesVersion: {removed: 52}
  WorkerlessShoots: {removed: 88}

# Minor versions of Kubernetes, from docs/usage/shoot-operations/supported_k8s_versions.md and the release notes.
# The first stands for all before it.
kubernetes:
  29: {goneBy: 134}
  30: {removed: 141}
  31: {removed: 142}
  32: {keptUntil: 144, goneBy: 155}
  33: {}
  34: {}
  35: {}
  36: {added: 145}
  37: {added: 152}

# The ends of the paths of fields that the API's types mark as removed.
fields:
  backup.secretRef: {goneBy: 140, instead: use credentialsRef}
  clusterAutoscaler.maxEmptyBulkDelete: {goneBy: 155, instead: use maxScaleDownParallelism}
  dependencyWatchdog.endpoint: {goneBy: 155, instead: use weeder}
  dependencyWatchdog.probe: {goneBy: 155, instead: use prober}
  dns.ingressDomain: {goneBy: 155, instead: use ingress.domain}
  dns.provider.domains: {goneBy: 155}
  dns.provider.secretRef: {goneBy: 140, instead: use credentialsRef}
  dns.provider.zones: {goneBy: 155}
  kubeAPIServer.enableBasicAuthentication: {goneBy: 155}
  kubeAPIServer.oidcConfig: {removed: 142, instead: "move the issuer to structuredAuthentication first, or single sign-on ends"}
  kubeControllerManager.podEvictionTimeout: {goneBy: 155, instead: use defaultNotReadyTolerationSeconds and defaultUnreachableTolerationSeconds of kubeAPIServer}
  kubelet.imagePullProgressDeadline: {goneBy: 155}
  kubelet.systemReserved: {goneBy: 155, instead: add its amounts to kubeReserved}
  kubernetes.allowPrivilegedContainers: {goneBy: 155, instead: configure the admission plugin PodSecurity}
  kubernetes.enableStaticTokenKubeconfig: {goneBy: 155, instead: request kubeconfigs from the subresource adminkubeconfig}
  serviceAccountConfig.signingKeySecretName: {goneBy: 155}
  settings.ownerChecks: {goneBy: 155}
  settings.shootDNS: {goneBy: 155}
  spec.secretRef: {goneBy: 155}
