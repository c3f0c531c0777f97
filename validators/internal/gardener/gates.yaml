# The feature gates of Gardener 1.155. test/oracle/gardenlet compares this table with Gardener's.
AllowlistSeedReferences: {}
CloudProfileCapabilities: {default: true}
CustomDNSServerInNodeLocalDNS: {default: true, locked: true, gardenlet: true}
DefaultSeccompProfile: {gardenlet: true}
DisableNginxIngressInGarden: {default: true, locked: true}
DisableNginxIngressInSeed: {default: true, locked: true, gardenlet: true}
DisableNginxIngressInShoot: {default: true, locked: true}
DoNotCopyBackupCredentials: {default: true, locked: true, gardenlet: true}
InPlaceNodeUpdates: {}
IstioTLSTermination: {default: true, gardenlet: true}
LiveControlPlaneMigration: {gardenlet: true}
OpenTelemetryCollector: {default: true, gardenlet: true}
PrometheusHealthChecks: {gardenlet: true}
RemoveHTTPProxyLegacyPort: {default: true, gardenlet: true}
RemoveVali: {gardenlet: true}
StrictAuditPolicyValidation: {}
VPNBondingModeRoundRobin: {gardenlet: true}
VersionClassificationLifecycle: {}
VictoriaLogsBackend: {gardenlet: true}
