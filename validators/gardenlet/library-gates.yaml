# The gates that a gardenlet inherits from Kubernetes' libraries. test/oracle/gardenlet compares this table with theirs.
APIResponseCompression: {default: true, gardenlet: true}
APIServerIdentity: {default: true, gardenlet: true}
APIServerWebhookAuthenticationToken: {gardenlet: true}
APIServingWithRoutine: {gardenlet: true}
AggregatedDiscoveryRemoveBetaType: {default: true, locked: true, gardenlet: true}
AllAlpha: {gardenlet: true}
AllBeta: {gardenlet: true}
AllowParsingUserUIDFromCertAuth: {default: true, gardenlet: true}
AllowUnsafeMalformedObjectDeletion: {default: true, gardenlet: true}
CBORServingAndStorage: {gardenlet: true}
ComponentFlagz: {default: true, gardenlet: true}
ComponentStatusz: {default: true, gardenlet: true}
ConcurrentWatchObjectDecode: {default: true, gardenlet: true}
ConsistentListFromCacheSkipTimeoutFallback: {gardenlet: true}
ConstrainedImpersonation: {default: true, gardenlet: true}
CoordinatedLeaderElection: {gardenlet: true}
DeclarativeValidation: {default: true, locked: true, gardenlet: true}
DeclarativeValidationBeta: {default: true, gardenlet: true}
DeclarativeValidationTakeover: {locked: true, gardenlet: true}
DetectCacheInconsistency: {default: true, gardenlet: true}
EtcdRangeStream: {default: true, gardenlet: true}
ExcludeAdmissionWebhookVirtualResources: {default: true, gardenlet: true}
KMSv1: {gardenlet: true}
ListFromCacheSnapshot: {default: true, gardenlet: true}
ManifestBasedAdmissionControlConfig: {default: true, gardenlet: true}
MutatingAdmissionPolicy: {default: true, gardenlet: true}
OpenAPIEnums: {default: true, gardenlet: true}
RemoteRequestHeaderUID: {default: true, gardenlet: true}
SeparateCacheWatchRPC: {locked: true, gardenlet: true}
ShardedListAndWatch: {gardenlet: true}
SizeBasedListCostEstimate: {default: true, gardenlet: true}
StorageVersionAPI: {gardenlet: true}
StorageVersionHash: {default: true, gardenlet: true}
StructuredAuthenticationConfigurationEgressSelector: {default: true, gardenlet: true}
StructuredAuthenticationConfigurationJWKSMetrics: {default: true, gardenlet: true}
TokenRequestServiceAccountUIDValidation: {default: true, gardenlet: true}
UnauthenticatedHTTP2DOSMitigation: {default: true, gardenlet: true}
UnknownVersionInteroperabilityProxy: {default: true, gardenlet: true}
WatchCacheInitializationPostStartHook: {default: true, locked: true, gardenlet: true}
WatchList: {default: true, gardenlet: true}
WatchListCompression: {default: true, gardenlet: true}
WebhookRoundTripLoadBalancing: {default: true, gardenlet: true}
