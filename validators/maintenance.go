package validators

// Maintenance says what the owner's own maintenance will do about a finding.
type Maintenance struct {
	// Window is when it will act, or try to, in RFC 3339.
	Window string `json:"window,omitempty"`
	// Version is the one that it will set, or try to.
	Version string `json:"version,omitempty"`
	// Mends says that a forced update removes the fault by itself.
	Mends bool `json:"mends,omitempty"`
}

// WithMaintenance returns a view of the check whose findings have this [Finding.Maintenance].
func (c *Check) WithMaintenance(m Maintenance) *Check {
	view := *c
	view.maintenance = m
	return &view
}

// TryUpdate returns the errors that judge reports of an update which is yet to come,
// as the owner would: under the upstream profile, with no rule exempt. They are
// no part of the verdict.
func (c *Check) TryUpdate(judge func(*Check)) []Finding {
	view, asOwner := *c, *c.parameters
	asOwner.exempt, view.parameters = nil, &asOwner
	view.Operation, view.Profile, view.report = Update, Upstream, c.newReport()
	judge(&view)
	return inStableOrder(view.report.errors)
}
