package proxy_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/proxy"
)

func start(t *testing.T, emulator http.HandlerFunc) *proxy.Server {
	backend := httptest.NewServer(emulator)
	t.Cleanup(backend.Close)
	server, err := proxy.Start(backend.URL)
	require.NoError(t, err)
	t.Cleanup(server.Close)
	return server
}

func post(t *testing.T, client *http.Client, target, key, form string) string {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, target, strings.NewReader(form))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential="+key+"/20000101/us-east-1/ec2/aws4_request")
	response, err := client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}

func TestCallsAreRecordedAsSentAndForwardedAsCorrected(t *testing.T) {
	server := start(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "<r><cidr>"+r.FormValue("CidrBlock")+"</cidr><account>"+r.Header.Get("X-Moto-Account-Id")+"</account></r>")
	})
	mine, other := server.Open(), server.Open()
	calls := mine.Record(nil, func() {
		post(t, http.DefaultClient, server.URL(), mine.AccessKey, "Action=CreateVpc&CidrBlock=10.0.0.1/16")
		post(t, http.DefaultClient, server.URL(), mine.AccessKey, "Action=DescribeVpcs")
		post(t, http.DefaultClient, server.URL(), other.AccessKey, "Action=DeleteVpc")
	})
	require.Equal(t, []string{"CreateVpc", "DescribeVpcs"}, calls.Actions())
	assert.Equal(t, []string{"CreateVpc"}, calls.Writes().Actions())
	assert.Equal(t, "10.0.0.1/16", calls[0].Param("CidrBlock"))
	assert.Equal(t, "10.0.0.0/16", calls[0].Response.Text("cidr"))
	assert.Equal(t, mine.ID, calls[0].Response.Text("account"))
}

func TestStrangersAndOtherHostsAreRefused(t *testing.T) {
	unreachable := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request got through") })
	server := start(t, unreachable)
	retired := server.Open()
	server.Retire(retired)
	assert.Contains(t, post(t, http.DefaultClient, server.URL(), retired.AccessKey, "Action=DescribeVpcs"), "AuthFailure")

	elsewhere := httptest.NewServer(unreachable)
	defer elsewhere.Close()
	through := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: server.Address()})}}
	assert.Contains(t, post(t, through, elsewhere.URL, server.Open().AccessKey, "Action=DescribeVpcs"), "allows no traffic")
}

func TestTheEmulatorGetsOneCallAtATime(t *testing.T) {
	var running atomic.Int32
	server := start(t, func(http.ResponseWriter, *http.Request) {
		defer running.Add(-1)
		assert.EqualValues(t, 1, running.Add(1))
		time.Sleep(10 * time.Millisecond) // Long enough for another account's call to arrive.
	})
	var accounts sync.WaitGroup
	for range 8 {
		accounts.Go(func() { assert.True(t, server.Open().Do(proxy.NewRequest("sts", "GetCallerIdentity", nil)).OK()) })
	}
	accounts.Wait()
}

func TestAnEmulatorCrashIsFinal(t *testing.T) {
	server := start(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	response := server.Open().Do(proxy.NewRequest("ecs", "ListClusters", nil))
	assert.Equal(t, http.StatusBadRequest, response.Status)
	assert.Equal(t, "EmulatorFailure", response.ErrorCode())
}

func TestAPanickingHookIsFinal(t *testing.T) {
	server := start(t, func(http.ResponseWriter, *http.Request) {})
	account := server.Open()
	broken := func(*proxy.Request, proxy.Handler) *proxy.Response { panic("no such field") }
	account.Record([]proxy.Hook{broken}, func() {
		assert.Contains(t, post(t, http.DefaultClient, server.URL(), account.AccessKey, "Action=DescribeVpcs"), "no such field")
	})
}
