package knative

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/template"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// defaultSettings is config-defaults. Timeouts are in seconds.
type defaultSettings struct {
	timeout, maxTimeout, idleTimeout int64
	// responseStartTimeout is nil when it follows timeout.
	responseStartTimeout *int64

	concurrency, maxConcurrency int64
	allowZeroConcurrency        bool

	containerName, initContainerName nameTemplate
	// serviceLinks is nil when it is left to Kubernetes.
	serviceLinks *bool
	resources    corev1.ResourceRequirements
}

func newDefaultSettings() defaultSettings {
	return defaultSettings{
		timeout:              300,
		maxTimeout:           600,
		maxConcurrency:       1000,
		allowZeroConcurrency: true,
		containerName:        nameTemplate{text: "user-container"},
		initContainerName:    nameTemplate{text: "init-container"},
		serviceLinks:         new(false),
		resources:            corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}},
	}
}

var defaultsKeys = keyTable{
	"revision-timeout-seconds":      into(parseInt64, func(c *config) *int64 { return &c.defaults.timeout }),
	"max-revision-timeout-seconds":  into(parseInt64, func(c *config) *int64 { return &c.defaults.maxTimeout }),
	"revision-idle-timeout-seconds": into(parseInt64, func(c *config) *int64 { return &c.defaults.idleTimeout }),
	"revision-response-start-timeout-seconds": into(parseInt64, func(c *config) *int64 {
		c.defaults.responseStartTimeout = new(int64)
		return c.defaults.responseStartTimeout
	}),

	"container-concurrency":            into(parseInt64, func(c *config) *int64 { return &c.defaults.concurrency }),
	"container-concurrency-max-limit":  into(parseInt64, func(c *config) *int64 { return &c.defaults.maxConcurrency }),
	"allow-container-concurrency-zero": into(parseBool, func(c *config) *bool { return &c.defaults.allowZeroConcurrency }),

	"container-name-template":      into(parseNameTemplate, func(c *config) *nameTemplate { return &c.defaults.containerName }),
	"init-container-name-template": into(parseNameTemplate, func(c *config) *nameTemplate { return &c.defaults.initContainerName }),
	"enable-service-links":         into(parseOptionalBool, func(c *config) **bool { return &c.defaults.serviceLinks }),

	"revision-cpu-request":               resourceSetter(defaultRequests, corev1.ResourceCPU),
	"revision-memory-request":            resourceSetter(defaultRequests, corev1.ResourceMemory),
	"revision-ephemeral-storage-request": resourceSetter(defaultRequests, corev1.ResourceEphemeralStorage),
	"revision-cpu-limit":                 resourceSetter(defaultLimits, corev1.ResourceCPU),
	"revision-memory-limit":              resourceSetter(defaultLimits, corev1.ResourceMemory),
	"revision-ephemeral-storage-limit":   resourceSetter(defaultLimits, corev1.ResourceEphemeralStorage),
}

func defaultRequests(c *config) corev1.ResourceList { return c.defaults.resources.Requests }
func defaultLimits(c *config) corev1.ResourceList   { return c.defaults.resources.Limits }

func resourceSetter(list func(*config) corev1.ResourceList, name corev1.ResourceName) setter {
	return func(c *config, value string) error {
		quantity, err := parseQuantity(value)
		if err == nil {
			list(c)[name] = quantity
		}
		return err
	}
}

// nameTemplate names the containers that have no name, from their owner's metadata.
type nameTemplate struct {
	text string
	// parsed is nil when the text is the name.
	parsed *template.Template
}

// loopingAction finds what could make a template run past any deadline.
var loopingAction = regexp.MustCompile(`\{\{-?\s*(range|template|block)\b`)

// textFunctions could double a text at each step, so the trial of a template does without them.
var textFunctions = []string{"print", "printf", "println", "html", "js", "urlquery"}

// longestNameTemplate keeps a tenant's ConfigMap from costing much to parse.
const longestNameTemplate = 4096

func parseNameTemplate(text string) (nameTemplate, error) {
	if !strings.Contains(text, "{{") {
		return nameTemplate{text: text}, nil
	}
	wanted := fmt.Errorf("must be a name, or a Go template over object metadata, such as {{.Name}}, without loops and of at most %d bytes", longestNameTemplate)
	if len(text) > longestNameTemplate || loopingAction.MatchString(text) {
		return nameTemplate{}, wanted
	}
	harmless := template.FuncMap{}
	for _, name := range textFunctions {
		harmless[name] = func(...any) string { return strings.Repeat("x", validation.DNS1123LabelMaxLength) }
	}
	trial, err := template.New("").Funcs(harmless).Parse(text)
	if err != nil || trial.Execute(io.Discard, metav1.ObjectMeta{}) != nil {
		return nameTemplate{}, wanted
	}
	parsed, err := template.New("").Parse(text)
	return nameTemplate{parsed: parsed}, err
}

// nameFor cuts a name that is far too long anyway, as every container would get a copy.
func (t nameTemplate) nameFor(owner *metav1.ObjectMeta) string {
	if t.parsed == nil {
		return t.text
	}
	var name strings.Builder
	if t.parsed.Execute(&name, *cmp.Or(owner, &metav1.ObjectMeta{})) != nil {
		return ""
	}
	return name.String()[:min(name.Len(), validation.DNS1123SubdomainMaxLength)]
}
