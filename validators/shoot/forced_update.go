package shoot

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

// slot is a version in a Shoot that maintenance looks after.
type slot struct {
	// pool is -1 for the control plane.
	pool    int
	isImage bool
}

var controlPlaneSlot = slot{pool: -1}

// move is what maintenance wants for one slot.
type move struct {
	forced bool
	// to is nil if it finds nowhere to go, and obstacle then says why.
	to       *landscape.Version
	obstacle string
}

// maintenanceRun is the maintenance of a Shoot in one window.
type maintenanceRun struct {
	*check
	window        time.Time
	before, after *v1beta1.Shoot
	moves         map[slot]move
	// cleanups say what else it changes, each starting with a verb.
	cleanups []string
	// refusals are why Gardener would not store the result. Then nothing changes at all.
	refusals []validators.Finding
}

func (c *check) maintain(shoot *v1beta1.Shoot, window time.Time) *maintenanceRun {
	r := &maintenanceRun{check: c, window: window, before: shoot, after: shoot.DeepCopy(), moves: map[slot]move{}}
	if hasInfrastructure(shoot) {
		r.updateImages()
	}
	spec := &r.after.Spec
	r.updateKubernetes(controlPlaneSlot, &spec.Kubernetes.Version, nil)
	controlPlane := numberOf(spec.Kubernetes.Version)
	for i := range spec.Provider.Workers {
		if pinned := pinnedVersion(&spec.Provider.Workers[i]); pinned != nil {
			r.updateKubernetes(slot{pool: i}, pinned, controlPlane)
		}
	}
	r.cleanUp()
	r.refusals = c.TryUpdate(r.submit)
	return r
}

// submit judges the result as Gardener's API server will.
func (r *maintenanceRun) submit(update *validators.Check) {
	c := *r.check
	c.Check, c.target, c.today = update, nil, r.window
	c.shoot, c.old = r.after, r.before.DeepCopy()
	c.meta.Meta, c.meta.OldMeta = &c.shoot.ObjectMeta, &c.old.ObjectMeta
	// A dump may have left it out.
	c.shoot.ResourceVersion, c.old.ResourceVersion = "1", "1"
	c.wholeShoot()
}

// numberOf keeps a suffix, which maintenance orders by. It is nil if the text is no version.
func numberOf(text string) *semver.Version {
	if len(text) > maxVersionLength {
		return nil
	}
	number, _ := semver.NewVersion(text)
	return number
}

func autoUpdate(shoot *v1beta1.Shoot) v1beta1.MaintenanceAutoUpdate {
	return valueOf(valueOf(shoot.Spec.Maintenance).AutoUpdate)
}

// mustGo takes nil for a version that the profile does not have.
func (r *maintenanceRun) mustGo(listed *landscape.Version) bool {
	return listed == nil || listed.Classification(r.window) == v1beta1.ClassificationExpired
}

// updateKubernetes goes no higher than the ceiling, if there is one.
func (r *maintenanceRun) updateKubernetes(s slot, text *string, ceiling *semver.Version) {
	next := successors{offered: r.profile.Kubernetes, from: numberOf(*text), when: r.window, forced: r.mustGo(r.profile.KubernetesVersion(*text))}
	if next.from == nil || (!next.forced && !autoUpdate(r.before).KubernetesVersion) {
		return
	}
	m := move{forced: next.forced, to: next.ofKubernetes()}
	if m.to == nil {
		m.obstacle = fmt.Sprintf("%s has no later patch, and no %d.%d beyond previews; offer one", r.profile, next.from.Major(), next.from.Minor()+1)
	} else {
		if ceiling != nil && m.to.Number.GreaterThan(ceiling) {
			m.to = cmp.Or(r.profile.KubernetesVersion(ceiling.Original()), &landscape.Version{Text: ceiling.String(), Number: ceiling})
		}
		*text = m.to.Text
	}
	r.moves[s] = m
}

func (r *maintenanceRun) updateImages() {
	// Gardener gives up on all further pools at the first that names something unknown.
	var halt string
	for i := range r.after.Spec.Provider.Workers {
		r.StopIfLate()
		pool := &r.after.Spec.Provider.Workers[i]
		given := valueOf(pool.Machine.Image)
		image := r.profile.Image(given.Name)
		if r.profile.MachineType(pool.Machine.Type) == nil {
			halt = cmp.Or(halt, fmt.Sprintf("%s does not have the machine type %.80q of the pool %.20q; change that type", r.profile, pool.Machine.Type, pool.Name))
		} else if image == nil {
			halt = cmp.Or(halt, fmt.Sprintf("%s does not have the image %.80q of the pool %.20q; change that image", r.profile, given.Name, pool.Name))
		}
		next := successors{from: numberOf(valueOf(given.Version)), when: r.window, forced: r.mustGo(r.keptImage(r.before, pool))}
		if next.from == nil || (!next.forced && !valueOf(autoUpdate(r.before).MachineImageVersion)) {
			continue
		}
		m := move{forced: next.forced, obstacle: halt}
		if halt == "" {
			for _, v := range image.Versions {
				if r.maintainable(r.before, pool, v) {
					next.offered = append(next.offered, &v.Version)
				}
			}
			if m.to = next.ofImage(image.UpdateStrategy); m.to != nil {
				*given.Version = m.to.Text
			} else {
				m.obstacle = fmt.Sprintf("%s has no later version that suits the pool and the update strategy %s; offer one, or change the image", r.profile, image.UpdateStrategy)
			}
		}
		r.moves[slot{pool: i, isImage: true}] = m
	}
}

// keptImage is the pool's image version, or nil if maintenance takes that for gone.
func (c *check) keptImage(shoot *v1beta1.Shoot, pool *v1beta1.Worker) *landscape.Version {
	given := valueOf(pool.Machine.Image)
	if v := c.profile.ImageVersion(given.Name, valueOf(given.Version)); v != nil && c.maintainable(shoot, pool, v) {
		return &v.Version
	}
	return nil
}

// maintainable says that maintenance would let the pool have the image.
func (c *check) maintainable(shoot *v1beta1.Shoot, pool *v1beta1.Worker, v *landscape.ImageVersion) bool {
	if !c.suits(v, pool) || !hasRuntimes(v, pool) {
		return false
	}
	if v.Kubelet != nil {
		if kubelet := numberOf(kubeletVersion(shoot, pool)); kubelet != nil && !v.Kubelet.Check(kubelet) {
			return false
		}
	}
	current := valueOf(pool.Machine.Image.Version)
	if !updatesInPlace(pool) || v.Text == current {
		return true
	}
	order, known := parseVersion(valueOf(v.Spec.InPlaceUpdates.MinVersionForUpdate)).compare(parseVersion(current))
	return known && order <= 0
}

func kubeletVersion(shoot *v1beta1.Shoot, pool *v1beta1.Worker) string {
	return cmp.Or(valueOf(pinnedVersion(pool)), shoot.Spec.Kubernetes.Version)
}

func hasRuntimes(v *landscape.ImageVersion, pool *v1beta1.Worker) bool {
	wanted := valueOf(pool.CRI)
	i := slices.IndexFunc(v.Spec.CRI, func(cri v1beta1.CRI) bool { return cri.Name == cmp.Or(wanted.Name, v1beta1.CRINameContainerD) })
	if i < 0 {
		return false
	}
	for _, runtime := range wanted.ContainerRuntimes {
		if !slices.ContainsFunc(v.Spec.CRI[i].ContainerRuntimes, func(offered v1beta1.ContainerRuntime) bool { return offered.Type == runtime.Type }) {
			return false
		}
	}
	return true
}
