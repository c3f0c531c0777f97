package cluster

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"strconv"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/stream/spool"
)

// Object is a stored object.
type Object struct {
	JSON            json.RawMessage
	Namespace, Name string
}

// Document is the object as one of a kind. It has no place in a file.
func (o Object) Document(kind Resource) *input.Document {
	return &input.Document{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: o.Namespace, Name: o.Name, JSON: o.JSON}
}

// Selection says which objects to list. A PageSize of 0 asks for all at once.
type Selection struct {
	Namespace, LabelSelector, FieldSelector string
	PageSize                                int
}

// listing reads the objects of one resource, a page at a time.
type listing struct {
	client rest.Interface
	Resource
	Selection

	// listed has the names so far, a line each. They enter memory, as seen, only
	// if the listing must start again.
	listed spool.Spool
	seen   map[string]bool
}

// Objects ends with an error if it could not list them all.
func (c *Client) Objects(ctx context.Context, resource Resource, selection Selection) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		l := &listing{client: c.discovery.RESTClient(), Resource: resource, Selection: selection}
		defer l.listed.Close()
		const maxExpiriesInARow = 3
		token, expiries := "", 0
		for {
			items, next, err := l.page(ctx, token)
			if (apierrors.IsResourceExpired(err) || apierrors.IsGone(err)) && expiries < maxExpiriesInARow {
				expiries++
				if token, err = l.resume(err); err == nil {
					continue
				}
			}
			if err != nil {
				yield(Object{}, err)
				return
			}
			for _, item := range items {
				o, isNew, err := l.read(item)
				if !isNew && err == nil {
					continue
				}
				if expiries = 0; !yield(o, err) || err != nil {
					return
				}
			}
			if token = next; token == "" {
				return
			}
		}
	}
}

func (l *listing) page(ctx context.Context, token string) (items []jsontext.Value, next string, err error) {
	request := l.client.Get().AbsPath(l.path(l.Namespace)).SetHeader("Accept", "application/json")
	for name, value := range map[string]string{
		"limit": strconv.Itoa(l.PageSize), "continue": token,
		"labelSelector": l.LabelSelector, "fieldSelector": l.FieldSelector,
	} {
		if value != "" {
			request.Param(name, value)
		}
	}
	reply := request.Do(ctx)
	if err := reply.Error(); err != nil {
		return nil, "", err
	}
	var list struct {
		Metadata struct {
			Continue string `json:"continue"`
		} `json:"metadata"`
		Items []jsontext.Value `json:"items"`
	}
	body, _ := reply.Raw()
	err = jsonv2.Unmarshal(body, &list, tolerant)
	return list.Items, list.Metadata.Continue, err
}

var tolerant = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func (r Resource) path(namespace string) string {
	path := "/apis/" + r.GroupVersion().String()
	if r.Group == "" {
		path = "/api/" + r.Version
	}
	if namespace != "" {
		path += "/namespaces/" + url.PathEscape(namespace)
	}
	return path + "/" + r.Plural
}

// resume returns the token with which to go on after one has expired. The server
// offers one that continues in the present state; without it the list starts again.
func (l *listing) resume(expiry error) (string, error) {
	if status, has := errors.AsType[*apierrors.StatusError](expiry); has && status.ErrStatus.Continue != "" {
		return status.ErrStatus.Continue, nil
	}
	l.seen = map[string]bool{}
	names := bufio.NewScanner(l.listed.Reader())
	for names.Scan() {
		l.seen[names.Text()] = true
	}
	return "", names.Err()
}

func (l *listing) read(item jsontext.Value) (o Object, isNew bool, err error) {
	var head struct {
		Kind     string `json:"kind"`
		Metadata struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
		} `json:"metadata"`
	}
	if err := jsonv2.Unmarshal(item, &head, tolerant); err != nil {
		return o, false, err
	}
	name := strconv.Quote(head.Metadata.Namespace + "/" + head.Metadata.Name)
	if l.seen[name] {
		return o, false, nil
	}
	o = Object{json.RawMessage(item), head.Metadata.Namespace, head.Metadata.Name}
	if head.Kind == "" {
		// The items of a built-in list do not repeat their type.
		o.JSON = fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,%s`, l.GroupVersion().String(), l.Kind, []byte(item[1:]))
	}
	_, err = fmt.Fprintln(&l.listed, name)
	return o, true, err
}
