package validators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/fieldgate/fieldgate/internal/object/budget"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/internal/object/yamljson"
)

// ReadEmbedded returns, as JSON, the first YAML or JSON document in a string of the object.
// Of a key that is set twice, the last value counts. A text is parsed once in a review.
//
// An error is a fault of syntax, and quotes nothing of the text. The document's values
// count as the object's own at each call, so call it once for a string. Past a limit,
// ReadEmbedded ends Validate as [Check.StopIfLate] does, and the object is unchecked.
func (c *Check) ReadEmbedded(text string) (json.RawMessage, error) {
	document, err := c.report.embedded.read(c.ctx, text)
	c.StopIfLate()
	if isOverLimit(err) {
		c.stop(fmt.Errorf("cannot read the YAML or JSON in a string: %w", err))
	}
	return document, err
}

// ReadOldEmbedded is ReadEmbedded for a string of the old object. Past a limit it only
// returns an error, so that an update can mend the object.
func (c *Check) ReadOldEmbedded(text string) (json.RawMessage, error) {
	document, err := c.report.oldEmbedded.read(c.ctx, text)
	c.StopIfLate()
	return document, err
}

// embeddedDocuments counts what one run of a validator reads from the strings of one object.
type embeddedDocuments struct {
	// values starts as the number of the object's own.
	values, bytes int
	seen          map[string]bool
	parsed        *parsedTexts
}

// parsedTexts is shared by all the checks of a review.
type parsedTexts map[string]parsedText

type parsedText struct {
	yamljson.Document
	err error
}

var (
	errTooManyValues = &yamljson.Error{Cause: yamljson.OverLimit, Reason: fmt.Sprintf("the object and its strings hold more than the limit of %d values", yamljson.MaxValues)}
	errTooManyBytes  = &yamljson.Error{Cause: yamljson.OverLimit, Reason: fmt.Sprintf("the object's strings expand to more than the limit of %d MiB", yamljson.MaxBytes>>20)}
	errTooDeep       = &yamljson.Error{Cause: yamljson.OverLimit, Reason: fmt.Sprintf("the document is nested more deeply than the limit of %d levels", jsonscan.MaxDepth)}
)

func isOverLimit(err error) bool {
	refusal, is := errors.AsType[*yamljson.Error](err)
	return is && refusal.Cause == yamljson.OverLimit
}

func (d *embeddedDocuments) read(ctx context.Context, text string) (json.RawMessage, error) {
	if err := d.withinLimits(); err != nil {
		return nil, err
	}
	if d.seen == nil {
		d.seen = map[string]bool{}
	}
	if *d.parsed == nil {
		*d.parsed = parsedTexts{}
	}
	document, known := (*d.parsed)[text]
	if !known {
		document.Document, document.err = convert(ctx, []byte(text))
		(*d.parsed)[text] = document
	} else if d.seen[text] {
		// Each copy of a text is decoded and judged.
		document.err = cmp.Or(budget.Charge(ctx, document.Values), document.err)
	}
	d.seen[text] = true
	d.values, d.bytes = d.values+document.Values, d.bytes+len(document.JSON)
	if isOverLimit(document.err) {
		// Each further text could cost as much before it is refused.
		d.values += yamljson.MaxValues
		return nil, document.err
	}
	if err := cmp.Or(d.withinLimits(), document.err); err != nil {
		return nil, err
	}
	return document.JSON, nil
}

// find gives the document that a finding's path leads into, or nil.
func (d *embeddedDocuments) find(ctx context.Context, text string) []byte {
	if known := (*d.parsed)[text]; known.JSON != nil && known.err == nil {
		return known.JSON
	}
	document, _ := d.read(ctx, text)
	return document
}

func (d *embeddedDocuments) withinLimits() error {
	switch {
	case d.values > yamljson.MaxValues:
		return errTooManyValues
	case d.bytes > yamljson.MaxBytes:
		return errTooManyBytes
	}
	return nil
}

// convert pays for the parser before it runs, and afterwards for what aliases have added.
func convert(ctx context.Context, text []byte) (yamljson.Document, error) {
	if utilyaml.IsJSONBuffer(text) && json.Valid(text) {
		scanned := jsonscan.Scan(text)
		if scanned.Depth > jsonscan.MaxDepth {
			return yamljson.Document{}, errTooDeep
		}
		return yamljson.Document{JSON: scanned.JSON, Values: scanned.Values}, budget.Charge(ctx, scanned.Values)
	}
	estimate := yamljson.EstimateValues(text)
	if err := budget.Charge(ctx, estimate); err != nil {
		return yamljson.Document{}, err
	}
	document, err := yamljson.Convert(ctx, text, yamljson.Options{LastKeyWins: true})
	const bytesPerValue = 16
	if err := budget.Charge(ctx, max(document.Values, (len(document.JSON)-len(text))/bytesPerValue)-estimate); err != nil {
		return yamljson.Document{}, err
	}
	return document, err
}
