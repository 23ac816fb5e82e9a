# Give all processes of one namespace the same job label. Each reports the same pipeline metrics,
# so the rules take their maximum.
groups:
  - name: fanfare
    rules:
      - alert: FanfareTargetDown
        expr: up == 0 and on (job) max_over_time(fanfare_ready[1d]) >= 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Prometheus cannot scrape a Fanfare process.
          action: Read the process's log. If it is running, check that the scrape sends a valid read key.

      - alert: FanfareKafkaUnavailable
        expr: max by (job) (fanfare_failing{component="kafka"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Kafka is unavailable, so events are neither accepted nor applied.
          action: Restore the brokers; `fanfare status` prints the error. Fanfare resumes without a restart.

      - alert: FanfareRedisUnavailable
        expr: max by (job) (fanfare_failing{component="redis"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Redis is unreachable, rejects commits, or is being refilled.
          action: Run `fanfare status` for the reason. Restore Redis or raise its maxmemory. A refill ends by itself; add processors to shorten it.

      - alert: FanfareShardUnassigned
        expr: max by (job) (fanfare_failing{component="processor"}) == 1 unless max by (job) (fanfare_shard_halted) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A shard has no processor, so its results are stale.
          action: Start `fanfare process`, or read the log of the processor that exits. If the status says so, run `fanfare upgrade`.

      - alert: FanfareShardHalted
        expr: max by (job, shard) (fanfare_shard_halted) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A shard has halted, and does not resume by itself.
          action: Run `fanfare status` for the reason, fix its cause, and run `fanfare rebuild`. See docs/repair.md.

      - alert: FanfareLagHigh
        expr: max by (job) (fanfare_lag_seconds) > 60
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Results are more than a minute behind the log.
          action: If every shard lags, add processors, up to one per shard, and check Redis's CPU. If one does, look for a hot key or a running replay.

      - alert: FanfareInternalErrors
        expr: max by (job) (increase(fanfare_refusals_total{code="internal_error"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A rule threw an exception, and its event was rejected.
          action: Run `fanfare rejects list --code internal_error`, and report the event with the processor's log. After a fix, run `fanfare rebuild`.

      - alert: FanfareRejectionRateHigh
        expr: |
          max by (job) (rate(fanfare_events_total{outcome="rejected"}[10m]))
          / max by (job) (sum without (outcome) (rate(fanfare_events_total[10m]))) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Processors reject more than 5% of the events.
          action: Run `fanfare rejects list`, and fix the sender.

      - alert: FanfareRedisMemoryHigh
        expr: max by (job) (fanfare_redis_memory_utilization_ratio) > 0.85
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: A Redis primary uses more than 85% of maxmemory. At the limit, commits stop.
          action: Raise maxmemory or add Cluster nodes. `fanfare status --sizes` shows what uses the memory.

      - alert: FanfareRedisLacksRebuildCapacity
        expr: max by (job) (fanfare_redis_memory_utilization_ratio) > 0.5
        for: 12h
        labels: {severity: warning}
        annotations:
          summary: Redis may lack the memory for the second view that compact, rebuild and upgrade need.
          action: Raise maxmemory to twice the size that `fanfare status --sizes` reports.

      - alert: FanfareErasureOverdue
        expr: max by (job) (fanfare_erasures_oldest_seconds) > 14 * 86400
        labels: {severity: warning}
        annotations:
          summary: An erased user's events have been in the log for more than 14 days.
          action: Run `fanfare compact`, and check why the scheduled one has not finished.

      - alert: FanfareHttpErrorRateHigh
        expr: |
          sum by (job) (rate(fanfare_http_responses_total{status=~"429|5.."}[5m]))
          / sum by (job) (rate(fanfare_http_responses_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: More than 5% of the responses are 429 or 5xx.
          action: For 429, add API servers. For 503 and 504, run `fanfare status`. For 500, read the server's log.

      - alert: FanfareReadLatencyHigh
        expr: |
          histogram_quantile(0.99, sum by (job, route, le) (
            rate(fanfare_http_request_duration_seconds_bucket{route=~"GET .*"}[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A read route's 99th percentile exceeds 500 ms.
          action: Check the CPU of Redis and of the API servers, and Redis's SLOWLOG. Request smaller pages or shorter date ranges.

      - alert: FanfareIngestFailing
        expr: sum by (job, instance) (increase(fanfare_ingest_failures_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: An ingest instance keeps retrying a Kafka failure.
          action: Its /readyz and its log have the error. Restore the source topic or the brokers.

      - alert: FanfareIngestLagGrowing
        expr: |
          sum by (job, instance) (fanfare_ingest_lag_records) > 100000
          and sum by (job, instance) (deriv(fanfare_ingest_lag_records[10m])) >= 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: An ingest instance is behind its source, and is not catching up.
          action: Add instances, up to one per source partition, before the source's retention deletes records.
