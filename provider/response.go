package provider

import (
	"io"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	// constantKey stands in for a key that is not echoed. Gatekeeper caches by the
	// key in the reply and looks up by the key of the request, so with this one its
	// cache holds a single entry and never answers.
	constantKey   = "fieldgate"
	maxFindings   = 100
	maxFieldBytes = 1024
)

// refusal is why a whole request gets no verdicts.
type refusal struct {
	status int
	// reason labels the metric.
	reason  string
	message string
}

const (
	reasonMalformed = "malformed"
	reasonLimit     = "limit"
	reasonOverload  = "overload"
	reasonDeadline  = "deadline"
	reasonNotReady  = "not_ready"
)

func (s *Server) refuse(w http.ResponseWriter, r *http.Request, why *refusal) {
	s.noteRefusal(r, why.reason)
	// A client that is still writing would see a reset connection, not the reply.
	if r.ContentLength <= 4*maxRequestBytes && r.Header.Get("Expect") == "" {
		_, _ = io.CopyN(io.Discard, r.Body, 4*maxRequestBytes)
	}
	s.respond(w, why.status, externaldata.Response{SystemError: why.message})
}

func (s *Server) noteRefusal(r *http.Request, reason string) {
	s.metrics.refusals.WithLabelValues(reason).Inc()
	s.options.Logger.Warn("request refused", "reason", reason, "client", r.RemoteAddr, "bytes", r.ContentLength)
}

var responseOptions = jsonv1.DefaultOptionsV1()

func (s *Server) respond(w http.ResponseWriter, status int, response externaldata.Response) {
	w.Header().Set("Content-Type", "application/json")
	if s.draining.Load() {
		// Gatekeeper does not retry a POST, so it is the client that must drop the connection.
		w.Header().Set("Connection", "close")
	}
	w.WriteHeader(status)
	err := json.MarshalWrite(w, externaldata.ProviderResponse{
		APIVersion: "externaldata.gatekeeper.sh/v1beta1",
		Kind:       externaldata.ProviderResponseKind,
		Response:   response,
	}, responseOptions)
	if err != nil {
		s.options.Logger.Debug("the client left before the reply was written")
	}
}

// truncate keeps the findings that matter most: new errors, old errors, then warnings.
func truncate(verdict validators.Verdict) validators.Verdict {
	if len(verdict.Errors)+len(verdict.Warnings) > maxFindings {
		verdict.Truncated = true
		verdict.Errors = newFirst(verdict.Errors, maxFindings)
		verdict.Warnings = newFirst(verdict.Warnings, maxFindings-len(verdict.Errors))
	}
	verdict.Errors, verdict.Warnings = withShortFields(verdict.Errors), withShortFields(verdict.Warnings)
	return verdict
}

// withShortFields keeps one long map key from being repeated in every finding below it.
func withShortFields(findings []validators.Finding) []validators.Finding {
	findings = slices.Clone(findings)
	for i, finding := range findings {
		if len(finding.Field) > maxFieldBytes {
			findings[i].Field = printable.Line(finding.Field, maxFieldBytes)
		}
	}
	return findings
}

func newFirst(findings []validators.Finding, limit int) []validators.Finding {
	kept := make([]validators.Finding, 0, limit)
	for _, preexisting := range []bool{false, true} {
		for _, finding := range findings {
			if finding.Preexisting == preexisting && len(kept) < limit {
				kept = append(kept, finding)
			}
		}
	}
	return kept
}
