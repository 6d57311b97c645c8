package dashboard

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// Metrics counts what this process's worker does. No label has a site, a URL or a batch, whose number has no bound.
type Metrics struct {
	fetches *prometheus.CounterVec
	seconds *prometheus.HistogramVec
	bytes   prometheus.Counter
}

const outcomeDone = "done"

// NewMetrics returns counters that stand at zero.
func NewMetrics() *Metrics {
	m := &Metrics{
		fetches: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "fetchmill_fetches_total", Help: "Attempts by this worker, by outcome: done, or the error.",
		}, []string{"outcome"}),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "fetchmill_page_seconds", Help: "Time that this worker took to fetch and extract a page, by tier.",
			Buckets: prometheus.ExponentialBuckets(0.01, 2, 13),
		}, []string{"tier"}),
		bytes: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "fetchmill_body_bytes_total", Help: "Bytes of the bodies that this worker read, after decompression.",
		}),
	}
	m.fetches.WithLabelValues(outcomeDone)
	for _, code := range jobs.Codes {
		m.fetches.WithLabelValues(string(code))
	}
	return m
}

// Observe counts one attempt.
func (m *Metrics) Observe(result fetch.Result, took time.Duration) {
	outcome := outcomeDone
	if result.Failure != nil {
		outcome = string(result.Failure.Code)
	}
	m.fetches.WithLabelValues(outcome).Inc()
	if result.Page != nil {
		m.seconds.WithLabelValues(string(result.Page.Tier)).Observe(took.Seconds())
	}
	if result.Response != nil {
		m.bytes.Add(float64(len(result.Response.Body.Bytes)))
	}
}

func (m *Metrics) handler(c *operator.Client) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.fetches, m.seconds, m.bytes, fleetGauges{c},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// fleetGauges reads its gauges from Postgres at each scrape, and so every process reports the same.
type fleetGauges struct{ client *operator.Client }

var (
	upGauge        = prometheus.NewDesc("fetchmill_database_up", "1 if the gauges of the whole fleet could be read.", nil, nil)
	jobsGauge      = prometheus.NewDesc("fetchmill_jobs", "Jobs of all batches, by state.", []string{"state"}, nil)
	failedGauge    = prometheus.NewDesc("fetchmill_failed_jobs", "Failed jobs of all batches, by error.", []string{"error"}, nil)
	workersGauge   = prometheus.NewDesc("fetchmill_workers", "Workers that are alive.", nil, nil)
	slotsGauge     = prometheus.NewDesc("fetchmill_worker_slots", "Fetches that those workers can have in flight.", nil, nil)
	unindexedGauge = prometheus.NewDesc("fetchmill_search_backlog", "Pages that search does not find yet.", nil, nil)
)

func (fleetGauges) Describe(out chan<- *prometheus.Desc) {
	for _, gauge := range []*prometheus.Desc{upGauge, jobsGauge, failedGauge, workersGauge, slotsGauge, unindexedGauge} {
		out <- gauge
	}
}

func (f fleetGauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), answerTime)
	defer cancel()
	set := func(gauge *prometheus.Desc, value int64, labels ...string) {
		out <- prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, float64(value), labels...)
	}
	totals, err := f.client.Store.Reports.Totals(ctx)
	workers, workersErr := f.client.Store.Fleet.Workers(ctx)
	if err != nil || workersErr != nil {
		set(upGauge, 0)
		return
	}
	set(upGauge, 1)
	for state, n := range map[jobs.State]int64{
		jobs.Queued: totals.Queued, jobs.Running: totals.Running,
		jobs.Done: totals.Done, jobs.Failed: totals.Failed, jobs.Cancelled: totals.Cancelled,
	} {
		set(jobsGauge, n, string(state))
	}
	for _, code := range jobs.Codes {
		set(failedGauge, totals.Errors[code], string(code))
	}
	slots := 0
	for _, worker := range workers {
		slots += worker.Slots
	}
	set(workersGauge, int64(len(workers)))
	set(slotsGauge, int64(slots))
	set(unindexedGauge, totals.Unindexed)
}
