package shoot

import "github.com/fieldgate/fieldgate/validators"

// allRules has a line for each file.
func allRules() []*validators.Rule {
	return []*validators.Rule{
		ruleAddonPurpose, ruleNginxIngress, ruleAddonSettings,
		ruleAPIServerLimits, ruleTLSVersion, ruleAuditPolicy, ruleWatchCache,
		ruleStructuredAuth, ruleAudiences, ruleTokenExpiration, ruleIssuer, ruleManagedIssuer,
		ruleClusterAutoscaler, ruleLegacyExpander, ruleAutoscalerTaints, rulePodAutoscaler,
		ruleFailureTolerance, ruleControlPlaneZones,
		ruleCloudProfile, ruleCloudProfileChange, ruleBinding, ruleBindingChange,
		ruleMinAllowed, ruleControllerManager, ruleKubeScheduler, ruleProxyMode, ruleLegacyProxyMode,
		ruleFinalizer, ruleForceDeletion, ruleFrozenSpec,
		ruleRemovedField, ruleDeprecated,
		ruleDomain, ruleDNSProviders, ruleDNSCredentials, rulePrimaryDNSChange, ruleDNSProviderName,
		ruleEncryptedResources, ruleEncryptionProvider, ruleEncryptionChange,
		ruleEviction, ruleInodeEviction,
		ruleFeatureGate, ruleRuntimeConfig,
		ruleSchedule, ruleHibernatedOperation, ruleHibernationTiming,
		ruleImageCollection, ruleImagePulls, ruleImageVerification,
		ruleInPlaceGate, ruleInPlaceChange, ruleInPlacePending, ruleNodeLocalDNS,
		ruleKubelet, ruleSwap,
		ruleMachine, ruleMachineImage, ruleVolumes,
		ruleMaintenanceWindow, ruleRotationPeriod,
		ruleDeferred,
		ruleName, ruleMetadata,
		ruleNetworkType, ruleIPFamilies, ruleNetworkRange, ruleNetworkChange, ruleNetworkOverlap, rulePrimaryFamily, ruleIPFamiliesChange, ruleNodeNetworkChange,
		ruleNodeMask, rulePodsPerNode, ruleTotalNodes,
		ruleNodeMetadata, ruleTaints, ruleCRI, ruleSysctls, ruleCABundle,
		ruleOperation, ruleOperationConflict, ruleLegacyOperation,
		ruleRegion, rulePurpose, ruleSeed, ruleSeedSelectorRemoval, ruleSeedSelectorChange, ruleSchedulerName, ruleTolerations, ruleAccessRestriction, ruleExposureClass, ruleExposureClassChange,
		rulePlugin, rulePluginConfig, rulePluginSecret,
		ruleExtensions, ruleResources,
		ruleUpdateStrategy, ruleRolloutPace, ruleMachineController, rulePreservedMachines,
		ruleRotationState, ruleRolloutPools,
		ruleSelfHosted, ruleSelfHostedPools, ruleSelfHostedChange, ruleBackup, ruleExposure,
		ruleIdentity, ruleAddresses, ruleStatusNetworks,
		ruleAlertReceivers, ruleCoreDNS,
		ruleTemplate, ruleTemplateVersion,
		ruleVersion, ruleDowngrade, ruleSkippedMinor, ruleWorkerSkew, ruleLegacyWorkerSkew,
		ruleUpgradePath,
		ruleWorkerless, ruleWorkerlessChange,
		ruleProviderType, ruleWorkerName, ruleWorkerSize, ruleWorkerZones, ruleSystemPools,
	}
}
