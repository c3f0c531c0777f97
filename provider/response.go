package provider

import (
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
)

// constantKey stands in for a key that is not echoed. Gatekeeper caches by the
// key in the reply and looks up by the key of the request, so with this one its
// cache holds a single entry and never answers.
const constantKey = "fieldgate"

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
