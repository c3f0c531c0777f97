package gardenlet

import (
	"strconv"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var statusRules = []*validators.Rule{ruleStatus}

var ruleStatus = &validators.Rule{
	ID:      "gardenlet/status",
	Summary: "A Seed keeps its cluster identity, and the counters in a status are in range.",
	Refuses: []validators.Example{
		{Base: sampleSeed, As: validators.AsStatusUpdate, Before: "status.clusterIdentity: eu1", Change: "status.clusterIdentity: eu2", Field: "status.clusterIdentity"},
		{Base: sampleManagedSeedSet, As: validators.AsStatusUpdate, Change: "status: {replicas: 1, readyReplicas: 2}", Field: "status.readyReplicas"},
	},
	Accepts: []validators.Example{{Base: sampleSeed, As: validators.AsStatusUpdate, Change: "status.clusterIdentity: eu1"}},
}

func (c check) status() fields.Field {
	return c.root().Under(ruleStatus).Child("status")
}

func (c check) observedGeneration(generation int64) {
	if c.JudgesStatus() {
		fields.AtLeast(c.status().Child("observedGeneration"), &generation, 0)
	}
}

func seedStatus(at fields.Field, status, old *v1beta1.SeedStatus) {
	if old.ClusterIdentity != nil {
		fields.Unchanged(at.Child("clusterIdentity"), status.ClusterIdentity, old.ClusterIdentity)
	}
}

func setStatus(at fields.Field, setName string, status, old *management.ManagedSeedSetStatus) {
	fields.AtLeast(at.Child("replicas"), &status.Replicas, 0)
	for name, count := range map[string]int32{"readyReplicas": status.ReadyReplicas, "currentReplicas": status.CurrentReplicas, "updatedReplicas": status.UpdatedReplicas} {
		if count < 0 || count > status.Replicas {
			at.Child(name).Invalid("must be from 0 to status.replicas, %d", status.Replicas)
		}
	}
	counter(at.Child("nextReplicaNumber"), &status.NextReplicaNumber, &old.NextReplicaNumber)
	counter(at.Child("collisionCount"), status.CollisionCount, old.CollisionCount)
	if status.PendingReplica != nil {
		pendingReplica(at.Child("pendingReplica"), setName, status.PendingReplica)
	}
}

func counter(at fields.Field, count, old *int32) {
	if old != nil && (count == nil || *count < *old) {
		at.Invalid("only counts up; it must be %d or more", *old)
	}
	fields.AtLeast(at, count, 0)
}

func pendingReplica(at fields.Field, setName string, pending *management.PendingReplica) {
	number, named := strings.CutPrefix(pending.Name, setName+"-")
	if _, err := strconv.ParseUint(number, 10, 31); !named || err != nil {
		at.Child("name").Invalid("must be the set's name and a replica's number, such as %s-0", setName)
	}
	fields.AtLeast(at.Child("retries"), pending.Retries, 0)
	fields.OneOf(at.Child("reason"), &pending.Reason,
		management.ManagedSeedDeletingReason, management.ManagedSeedPreparingReason, management.SeedNotReadyReason,
		management.ShootDeleteFailedReason, management.ShootDeletingReason, management.ShootNotHealthyReason,
		management.ShootReconcileFailedReason, management.ShootReconcilingReason)
}
