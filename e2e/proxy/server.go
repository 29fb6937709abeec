// Package proxy stands between the AWS provider and moto. It gives each scenario
// an account of its own, records every call, and corrects moto where it differs
// from AWS.
package proxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/driftless-go/driftless/e2e/internal/loopback"
)

// firstAccount is the lowest 12-digit account ID.
const firstAccount = 100_000_000_000

// roleSuffix turns an account's access key into that of any role in it.
const roleSuffix = "-role"

// Server routes each request to the Account whose access key signed it, and
// refuses all others. It forwards to the emulator and nowhere else.
type Server struct {
	loopback.Server

	emulator string
	client   http.Client
	opened   atomic.Int64
	accounts sync.Map // By access key.
}

// Start serves on loopback, in front of the moto server at the URL emulator.
func Start(emulator string) (*Server, error) {
	// A Transport of its own ignores the caller's proxy variables. Moto gets one call at a time, because its
	// threads import modules on first use, and two that do so together can fail with a deadlock error.
	s := &Server{emulator: emulator, client: http.Client{Transport: &http.Transport{MaxConnsPerHost: 1}}}
	var err error
	s.Server, err = loopback.HTTP(http.HandlerFunc(s.serve))
	return s, err
}

// Open returns a new, empty account.
func (s *Server) Open() *Account {
	id := strconv.FormatInt(firstAccount+s.opened.Add(1), 10)
	a := &Account{ID: id, AccessKey: "scenario" + id}
	a.corrected = corrected(func(r *Request) *Response { return s.forward(a, r) })
	s.accounts.Store(a.AccessKey, a)
	return a
}

// Retire makes the account unreachable.
func (s *Server) Retire(a *Account) { s.accounts.Delete(a.AccessKey) }

func (s *Server) serve(w http.ResponseWriter, in *http.Request) {
	if in.Method == http.MethodConnect || in.URL.IsAbs() && !isOwnS3Control(in) {
		http.Error(w, "the harness allows no traffic to "+in.Host, http.StatusForbidden)
		return
	}
	r, key, err := parseRequest(in)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var response *Response
	key, r.AsRole = strings.CutSuffix(key, roleSuffix)
	if account, ok := s.accounts.Load(key); ok {
		response = account.(*Account).record(r)
	} else {
		response = Fail(r, "AuthFailure", "the access key belongs to no running scenario")
	}
	if speaksCBOR(in) {
		writeCBOR(w, response)
		return
	}
	for _, name := range []string{"Content-Type", "X-Amzn-Errortype", "X-Amzn-Requestid"} {
		if value := response.header.Get(name); value != "" {
			w.Header().Set(name, value)
		}
	}
	w.WriteHeader(response.Status)
	_, _ = io.WriteString(w, response.String()) // A caller that hung up reports that itself.
}

func (s *Server) forward(a *Account, r *Request) *Response {
	response, err := s.roundTrip(a, r)
	if err != nil {
		// The AWS SDK would retry a server error for many minutes.
		return Fail(r, "EmulatorFailure", fmt.Sprintf("moto cannot answer %s: %v", r, err))
	}
	if r.Action == "AssumeRole" {
		for _, key := range response.Find(".//AccessKeyId") {
			key.SetText(a.AccessKey + roleSuffix)
		}
	}
	return response
}

func (s *Server) roundTrip(a *Account, r *Request) (*Response, error) {
	out, err := http.NewRequestWithContext(context.Background(), r.method, s.emulator+r.uri, bytes.NewReader(r.body()))
	if err != nil {
		return nil, err
	}
	out.Header = r.header.Clone()
	out.Header.Del("Accept-Encoding")
	out.Header.Set("X-Moto-Account-Id", a.ID)
	// Moto reads the region and the service from the signature, and does not verify it.
	out.Header.Set("Authorization", fmt.Sprintf(
		"AWS4-HMAC-SHA256 Credential=%s/20000101/%s/%s/aws4_request, SignedHeaders=host, Signature=0",
		a.AccessKey, r.Region, r.Service))
	in, err := s.client.Do(out)
	if err != nil {
		return nil, err
	}
	defer in.Body.Close()
	body, err := io.ReadAll(in.Body)
	if err != nil {
		return nil, err
	}
	if in.StatusCode >= http.StatusInternalServerError {
		return nil, fmt.Errorf("%s: %.300s", in.Status, body)
	}
	return parseResponse(in.StatusCode, in.Header, body), nil
}
