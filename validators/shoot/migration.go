package shoot

import (
	"slices"
	"strconv"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const (
	bindingSubResource = "binding"
	liveMigrationGate  = "LiveControlPlaneMigration"
	liveMigrationPath  = "metadata.annotations[" + constants.AnnotationMigrationLiveMigrate + "]"
	otherSeed          = `---
apiVersion: core.gardener.cloud/v1beta1
kind: Seed
metadata: {name: aws-eu2}
spec:
  provider: {type: aws, region: eu-west-1, zones: ` + threeZones + `}
`
)

var (
	migrationRules = []*validators.Rule{ruleSeedNameChange, ruleChangeDuringMigration, ruleMigration, ruleLiveMigration}

	ruleSeedNameChange = &validators.Rule{
		ID:      "shoot/seed-name-change",
		Summary: "The seed name changes only through the binding subresource, with nothing else if the Shoot moves, and is never removed.",
		Why:     "Gardener's admission plugin refuses any other change.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Before: scheduled, Change: "spec.seedName: aws-eu2", Field: "spec.seedName"},
			{As: validators.AsUpdate, Before: scheduled, Change: "spec.seedName: null", Field: "spec.seedName"},
		},
		Accepts: []validators.Example{{Change: scheduled}},
	}
	ruleChangeDuringMigration = &validators.Rule{
		ID:      "shoot/change-during-migration",
		Summary: "The spec does not change while the control plane moves to another seed.",
		Why:     "Gardener's admission plugin refuses it.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{As: validators.AsUpdate, Before: "status.lastOperation: {type: Restore, state: Processing}", Change: "spec.purpose: testing", Field: "spec"}},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: "status.lastOperation: {type: Restore, state: Succeeded}", Change: "spec.purpose: testing"}},
	}
	ruleMigration = &validators.Rule{
		ID:      "shoot/migration",
		Summary: "A Shoot moves only between Seeds that have backups, the same internal domain, and its default domain.",
		Refuses: []validators.Example{{With: euSeed + otherSeed, As: validators.AsUpdate, Before: scheduled, Change: "spec.seedName: aws-eu2", Field: "spec.seedName"}},
		Accepts: []validators.Example{{With: euSeed + otherSeed, As: validators.AsUpdate, Before: scheduled, Change: "spec.purpose: testing"}},
	}
	ruleLiveMigration = &validators.Rule{
		ID:      "shoot/live-migration",
		Summary: "A live migration has its gate, and moves a highly available Shoot that is awake between Seeds of one provider and gardenlet version.",
		Why:     "Gardener also limits the distance between the two regions, by a ConfigMap that is not read here.",
		Refuses: []validators.Example{{With: awsProfile, As: validators.AsUpdate, Change: liveMigrationPath + `: "true"`, Field: liveMigrationPath}},
		Accepts: []validators.Example{{With: awsProfile, As: validators.AsUpdate, Change: liveMigrationPath + `: "true"`, Parameters: "featureGates: {" + liveMigrationGate + ": true}"}},
	}
)

// moves says that the Shoot leaves one seed for another.
func (c *check) moves() bool {
	return c.joinsSeed() && c.shoot.Spec.SeedName != nil && c.previous().Spec.SeedName != nil
}

func (c *check) seedNameChanges() {
	name, old := c.shoot.Spec.SeedName, c.old.Spec.SeedName
	f := fields.At(c.admitting(), ruleSeedNameChange, c.specAt)
	switch binds := c.SubResource == bindingSubResource; {
	case binds && !c.joinsSeed():
		f.Child("seedName").Invalid("is unchanged; a binding must name another seed")
	case !c.joinsSeed():
	case name == nil:
		f.Child("seedName").Forbidden("cannot be removed; keep %s", *old)
	case old == nil && c.meta.OldIsManifest:
		// The scheduler may have chosen this seed since.
	case !binds:
		f.Child("seedName").Forbidden("can be changed only through the subresource shoots/binding")
	case c.moves():
		c.shoot.Spec.SeedName = old
		same := c.sameSpec()
		if c.shoot.Spec.SeedName = name; !same {
			f.Forbidden("a move to another seed may change only seedName; make the other changes before or after it")
		}
	}
}

func (c *check) changesDuringMigration() {
	status, name := &c.shoot.Status, c.shoot.Spec.SeedName
	last := status.LastOperation
	if last == nil || c.moves() {
		return
	}
	awaitsStart := name != nil && status.SeedName != nil && *name != *status.SeedName
	restores := last.Type == v1beta1.LastOperationTypeRestore && last.State != v1beta1.LastOperationStateSucceeded
	if (awaitsStart || last.Type == v1beta1.LastOperationTypeMigrate || restores) && !c.sameSpec() {
		c.admitting().Forbidden(ruleChangeDuringMigration, c.specAt, "the control plane is moving to another seed; wait until it has been restored there")
	}
}

func (c *check) migration() {
	if !c.moves() {
		return
	}
	at := c.specAt.Child("seedName")
	from, presence := c.findSeed(c.old.Spec.SeedName)
	if presence == validators.Absent {
		c.Clause("source").Forbidden(ruleMigration, at, "the garden no longer has the Seed %s, which the Shoot would leave; restore that first", *c.old.Spec.SeedName)
	}
	for _, seed := range []*v1beta1.Seed{from, c.seed} {
		if seed != nil && seed.Spec.Backup == nil {
			c.About(seed.Name).Forbidden(ruleMigration, at, "this Seed has no backup, and a move needs one on both")
		}
	}
	if from == nil {
		return
	}
	if wanted := valueOf(from.Spec.DNS.Internal).Domain; valueOf(c.seed.Spec.DNS.Internal).Domain != wanted {
		c.Clause("internal").Forbidden(ruleMigration, at, "has another internal domain than %s; choose a Seed with %q", from.Name, wanted)
	}
	used := defaultDomain(c.shoot, from)
	if used != "" && !slices.ContainsFunc(c.seed.Spec.DNS.Defaults, func(provider v1beta1.SeedDNSProviderConfig) bool { return provider.Domain == used }) {
		c.Clause("default").Forbidden(ruleMigration, at, "lacks the default domain %s, which the Shoot uses; choose a Seed that has it", used)
	}
	if migratesLive(c.shoot) {
		c.liveSeeds(from)
	}
}

func migratesLive(shoot *v1beta1.Shoot) bool {
	wanted, _ := strconv.ParseBool(shoot.Annotations[constants.AnnotationMigrationLiveMigrate])
	return wanted
}

func (c *check) liveMigration() {
	if !migratesLive(c.shoot) {
		return
	}
	at := c.metaAt.Child("annotations").Key(constants.AnnotationMigrationLiveMigrate)
	if c.old == nil {
		c.Forbidden(ruleLiveMigration, at, "a new Shoot has nothing to migrate; set it later")
	} else if !c.gates[liveMigrationGate] && !migratesLive(c.old) {
		c.Unrecognised().Forbidden(ruleLiveMigration, at, "needs Gardener's gate %s; if that is on, say so in the featureGates parameter", liveMigrationGate)
	}
	if !c.moves() {
		return
	}
	if _, isSet := failureToleranceOf(c.shoot); !isSet {
		c.Clause("availability").Forbidden(ruleLiveMigration, at, "needs a highly available control plane; set a failure tolerance first")
	}
	if isHibernated(c.shoot) {
		c.Clause("hibernation").Forbidden(ruleLiveMigration, at, "needs a Shoot that is awake; wake it up first")
	}
}

func (c *check) liveSeeds(from *v1beta1.Seed) {
	at := c.specAt.Child("seedName")
	if wanted := from.Spec.Provider.Type; c.seed.Spec.Provider.Type != wanted {
		c.Clause("provider").Forbidden(ruleLiveMigration, at, "a live migration stays with its provider; choose a Seed on %s", wanted)
	}
	if before, after := valueOf(from.Status.Gardener).Version, valueOf(c.seed.Status.Gardener).Version; before == "" || before != after {
		c.Clause("version").Forbidden(ruleLiveMigration, at, "a live migration needs both Seeds to report one gardenlet version, not %q and %q", before, after)
	}
}
