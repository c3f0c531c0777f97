package provider

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	maxRequestBytes = 16 << 20
	maxKeys         = 1000
	maxErrorBytes   = 512
)

var (
	requestTooLarge = &refusal{http.StatusRequestEntityTooLarge, reasonLimit, "the request is larger than the limit of 16 MiB"}
	tooManyKeys     = &refusal{http.StatusRequestEntityTooLarge, reasonLimit, "the request has more keys than the limit of 1000"}
)

// readBody reads a request within the limits. Only a large body has to reserve
// memory, so large requests cannot crowd out ordinary ones.
func readBody(r *http.Request, held *claim) ([]byte, *refusal) {
	if r.ContentLength > maxRequestBytes {
		return nil, requestTooLarge
	}
	var body bytes.Buffer
	// A client that stalls holds little more than it has sent.
	body.Grow(int(min(max(r.ContentLength, 0), 32<<10)) + bytes.MinRead)
	_, err := body.ReadFrom(io.LimitReader(r.Body, smallRequestBytes+1))
	if err == nil && body.Len() > smallRequestBytes {
		size := r.ContentLength
		if size < 0 {
			size = maxRequestBytes
		}
		if !held.reserve(size) {
			return nil, &refusal{http.StatusServiceUnavailable, reasonOverload, errNoMemory.Error()}
		}
		body.Grow(max(int(r.ContentLength)-body.Len(), 0) + bytes.MinRead)
		_, err = body.ReadFrom(io.LimitReader(r.Body, int64(maxRequestBytes+1-body.Len())))
	}
	switch {
	case err != nil:
		return nil, &refusal{http.StatusBadRequest, reasonMalformed, "the request's body did not arrive whole and in time"}
	case body.Len() > maxRequestBytes:
		return nil, requestTooLarge
	}
	return body.Bytes(), nil
}

var errTooManyKeys = errors.New("too many keys")

// requestOptions stop at the first key too many, before a request of millions of
// empty keys takes many times its size in memory.
var requestOptions = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true),
	json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, keys *[]string) error {
		if decoder.PeekKind() != '[' {
			return errors.ErrUnsupported
		}
		if _, err := decoder.ReadToken(); err != nil {
			return err
		}
		*keys = []string{}
		for decoder.PeekKind() == '"' {
			if len(*keys) == maxKeys {
				return errTooManyKeys
			}
			key, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			*keys = append(*keys, key.String())
		}
		end, err := decoder.ReadToken()
		if err == nil && end.Kind() != ']' {
			return errors.New("every key must be a string")
		}
		return err
	})),
)

func decodeRequest(body []byte) ([]string, *refusal) {
	var request externaldata.ProviderRequest
	err := json.Unmarshal(body, &request, requestOptions)
	problem := ""
	switch {
	case errors.Is(err, errTooManyKeys):
		return nil, tooManyKeys
	case err != nil && jsonscan.Scan(body).Depth > jsonscan.MaxDepth:
		return nil, &refusal{http.StatusBadRequest, reasonLimit, "the request " + errTooDeep.Error()}
	case err != nil:
		problem = printable.Line(err.Error(), maxErrorBytes)
	case request.Kind == "" && request.Request.Keys == nil:
		problem = "it has no request.keys"
	case request.Kind != "" && request.Kind != externaldata.ProviderRequestKind:
		problem = "it has another kind"
	default:
		return request.Request.Keys, nil
	}
	return nil, &refusal{http.StatusBadRequest, reasonMalformed, "the body is not a ProviderRequest: " + problem}
}

// keyedReview is a review as a key carries it.
type keyedReview struct {
	validators.Review
	EchoKey *bool `json:"echoKey"`
	// values is about the cost of the larger object.
	values int
}

var errTooDeep = fmt.Errorf("is nested more deeply than the limit of %d levels", jsonscan.MaxDepth)

// decodeKey reads a key. Its error completes a sentence that starts with "the key".
func decodeKey(key string) (keyedReview, error) {
	var review keyedReview
	text, err := keyText(key)
	if err != nil {
		return review, err
	}
	scanned := jsonscan.Scan(text)
	if err := withinLimits(scanned); err != nil {
		// Only to learn whether to echo the key; the refusal stands either way.
		_ = decode.Plain(text, &review)
		return review, err
	}
	faults, err := decode.Into(text, &review, decode.Options{FindUnknown: true})
	switch {
	case err != nil:
		return review, fmt.Errorf("is not a review: %w", err)
	case len(faults) > 0 && faults[0].Wanted == "":
		return review, fmt.Errorf("is not a review: unknown field %q; %s", faults[0].Name, suggest.Choice(faults[0].Name, faults[0].Known))
	case len(faults) > 0:
		return review, fmt.Errorf("is not a review: %s must be %s", faults[0].Path, faults[0].Wanted)
	case !bytes.HasPrefix(review.Object, []byte("{")):
		return review, errors.New(`is not a review: it needs an "object" that is a JSON object`)
	}
	return review, review.weigh(scanned.Values)
}

var errTooManyValues = fmt.Errorf("holds an object with more than the limit of %d values", maxValues)

// weigh takes the objects one by one, so that what could be created can be updated.
func (r *keyedReview) weigh(valuesOfKey int) error {
	if r.values = valuesOfKey; valuesOfKey > fewValues {
		r.values = max(jsonscan.Scan(r.Object).Values, jsonscan.Scan(r.OldObject).Values, jsonscan.Scan(r.Parameters).Values)
	}
	if r.values > maxValues {
		return errTooManyValues
	}
	// Long strings take time too.
	const bytesPerValue = 64
	r.values = max(r.values, len(r.Object)/bytesPerValue, len(r.OldObject)/bytesPerValue)
	return nil
}

func withinLimits(review jsonscan.Document) error {
	switch {
	case review.Depth > jsonscan.MaxDepth+1: // The review is one level around the object.
		return errTooDeep
	case review.Values > 3*maxValues: // The object, the old object and the parameters.
		return errTooManyValues
	}
	return nil
}

func keyText(key string) ([]byte, error) {
	key = strings.TrimSpace(key)
	if strings.HasPrefix(key, "{") {
		return []byte(key), nil
	}
	text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(key, "="))
	if err != nil || !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return nil, errors.New("is not a review: it must be a JSON object, plain or in base64")
	}
	return text, nil
}
