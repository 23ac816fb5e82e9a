# Each alert is silent at first, and then fires for the unhealthy series only.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="f",instance="a"}', values: 1 0x20}
      - {series: 'fanfare_ready{job="f",instance="a"}', values: 1}
      - {series: 'up{job="unrelated",instance="b"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 5m, alertname: FanfareTargetDown}
      - eval_time: 8m
        alertname: FanfareTargetDown
        exp_alerts:
          - exp_labels: {job: f, severity: warning, instance: "a"}
            exp_annotations:
              summary: Prometheus cannot scrape a Fanfare process.
              action: Read the process's log. If it is running, check that the scrape sends a valid read key.

  - interval: 1m
    input_series:
      - {series: 'fanfare_failing{job="f",component="kafka"}', values: 0 1x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: FanfareKafkaUnavailable}
      - eval_time: 4m
        alertname: FanfareKafkaUnavailable
        exp_alerts:
          - exp_labels: {job: f, severity: critical}
            exp_annotations:
              summary: Kafka is unavailable, so events are neither accepted nor applied.
              action: Restore the brokers; `fanfare status` prints the error. Fanfare resumes without a restart.

  - interval: 1m
    input_series:
      - {series: 'fanfare_failing{job="f",component="redis"}', values: 0 1x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: FanfareRedisUnavailable}
      - eval_time: 4m
        alertname: FanfareRedisUnavailable
        exp_alerts:
          - exp_labels: {job: f, severity: critical}
            exp_annotations:
              summary: Redis is unreachable, rejects commits, or is being refilled.
              action: Run `fanfare status` for the reason. Restore Redis or raise its maxmemory. A refill ends by itself; add processors to shorten it.

  - interval: 1m
    input_series:
      - {series: 'fanfare_failing{job="f",component="processor"}', values: 0 1x20}
      - {series: 'fanfare_failing{job="halted",component="processor"}', values: 1x20}
      - {series: 'fanfare_shard_halted{job="halted",shard="0"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: FanfareShardUnassigned}
      - eval_time: 4m
        alertname: FanfareShardUnassigned
        exp_alerts:
          - exp_labels: {job: f, severity: critical}
            exp_annotations:
              summary: A shard has no processor, so its results are stale.
              action: Start `fanfare process`, or read the log of the processor that exits. If the status says so, run `fanfare upgrade`.

  - interval: 1m
    input_series:
      - {series: 'fanfare_shard_halted{job="f",shard="3"}', values: 0 1x20}
    alert_rule_test:
      - {eval_time: 0m, alertname: FanfareShardHalted}
      - eval_time: 3m
        alertname: FanfareShardHalted
        exp_alerts:
          - exp_labels: {job: f, severity: critical, shard: "3"}
            exp_annotations:
              summary: A shard has halted, and does not resume by itself.
              action: Run `fanfare status` for the reason, fix its cause, and run `fanfare rebuild`. See docs/repair.md.

  - interval: 1m
    input_series:
      - {series: 'fanfare_lag_seconds{job="f",shard="0"}', values: 59 61x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: FanfareLagHigh}
      - eval_time: 12m
        alertname: FanfareLagHigh
        exp_alerts:
          - exp_labels: {job: f, severity: warning}
            exp_annotations:
              summary: Results are more than a minute behind the log.
              action: If every shard lags, add processors, up to one per shard, and check Redis's CPU. If one does, look for a hot key or a running replay.

  - interval: 1m
    input_series:
      - {series: 'fanfare_refusals_total{job="f",code="internal_error"}', values: 0 0 0 1x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: FanfareInternalErrors}
      - eval_time: 4m
        alertname: FanfareInternalErrors
        exp_alerts:
          - exp_labels: {job: f, severity: warning}
            exp_annotations:
              summary: A rule threw an exception, and its event was rejected.
              action: Run `fanfare rejects list --code internal_error`, and report the event with the processor's log. After a fix, run `fanfare rebuild`.

  - interval: 1m
    input_series:
      - {series: 'fanfare_events_total{job="f",outcome="rejected"}', values: 0+6x30}
      - {series: 'fanfare_events_total{job="f",outcome="applied"}', values: 0+94x30}
      - {series: 'fanfare_events_total{job="healthy",outcome="rejected"}', values: 0+4x30}
      - {series: 'fanfare_events_total{job="healthy",outcome="applied"}', values: 0+96x30}
    alert_rule_test:
      - {eval_time: 14m, alertname: FanfareRejectionRateHigh}
      - eval_time: 18m
        alertname: FanfareRejectionRateHigh
        exp_alerts:
          - exp_labels: {job: f, severity: warning}
            exp_annotations:
              summary: Processors reject more than 5% of the events.
              action: Run `fanfare rejects list`, and fix the sender.

  - interval: 1m
    input_series:
      - {series: 'fanfare_redis_memory_utilization_ratio{job="f"}', values: 0.84 0.86x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: FanfareRedisMemoryHigh}
      - eval_time: 12m
        alertname: FanfareRedisMemoryHigh
        exp_alerts:
          - exp_labels: {job: f, severity: critical}
            exp_annotations:
              summary: A Redis primary uses more than 85% of maxmemory. At the limit, commits stop.
              action: Raise maxmemory or add Cluster nodes. `fanfare status --sizes` shows what uses the memory.

  - interval: 1m
    input_series:
      - {series: 'fanfare_redis_memory_utilization_ratio{job="f"}', values: 0.49 0.51x800}
    alert_rule_test:
      - {eval_time: 719m, alertname: FanfareRedisLacksRebuildCapacity}
      - eval_time: 722m
        alertname: FanfareRedisLacksRebuildCapacity
        exp_alerts:
          - exp_labels: {job: f, severity: warning}
            exp_annotations:
              summary: Redis may lack the memory for the second view that compact, rebuild and upgrade need.
              action: Raise maxmemory to twice the size that `fanfare status --sizes` reports.

  - interval: 1m
    input_series:
      - {series: 'fanfare_erasures_oldest_seconds{job="f"}', values: 1209500+60x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: FanfareErasureOverdue}
      - eval_time: 3m
        alertname: FanfareErasureOverdue
        exp_alerts:
          - exp_labels: {job: f, severity: warning}
            exp_annotations:
              summary: An erased user's events have been in the log for more than 14 days.
              action: Run `fanfare compact`, and check why the scheduled one has not finished.

  - interval: 1m
    input_series:
      - {series: 'fanfare_http_responses_total{job="f",status="503"}', values: 0+6x30}
      - {series: 'fanfare_http_responses_total{job="f",status="200"}', values: 0+94x30}
      - {series: 'fanfare_http_responses_total{job="healthy",status="404"}', values: 0+94x30}
    alert_rule_test:
      - {eval_time: 4m, alertname: FanfareHttpErrorRateHigh}
      - eval_time: 8m
        alertname: FanfareHttpErrorRateHigh
        exp_alerts:
          - exp_labels: {job: f, severity: critical}
            exp_annotations:
              summary: More than 5% of the responses are 429 or 5xx.
              action: For 429, add API servers. For 503 and 504, run `fanfare status`. For 500, read the server's log.

  - interval: 1m
    input_series:
      - {series: 'fanfare_http_request_duration_seconds_bucket{job="f",route="GET /v1/posts",le="0.5"}', values: 0+90x30}
      - {series: 'fanfare_http_request_duration_seconds_bucket{job="f",route="GET /v1/posts",le="1.0"}', values: 0+100x30}
      - {series: 'fanfare_http_request_duration_seconds_bucket{job="f",route="GET /v1/posts",le="+Inf"}', values: 0+100x30}
      - {series: 'fanfare_http_request_duration_seconds_bucket{job="f",route="POST /v1/sync",le="0.5"}', values: 0+90x30}
      - {series: 'fanfare_http_request_duration_seconds_bucket{job="f",route="POST /v1/sync",le="1.0"}', values: 0+100x30}
      - {series: 'fanfare_http_request_duration_seconds_bucket{job="f",route="POST /v1/sync",le="+Inf"}', values: 0+100x30}
    alert_rule_test:
      - {eval_time: 9m, alertname: FanfareReadLatencyHigh}
      - eval_time: 13m
        alertname: FanfareReadLatencyHigh
        exp_alerts:
          - exp_labels: {job: f, severity: warning, route: "GET /v1/posts"}
            exp_annotations:
              summary: A read route's 99th percentile exceeds 500 ms.
              action: Check the CPU of Redis and of the API servers, and Redis's SLOWLOG. Request smaller pages or shorter date ranges.

  - interval: 1m
    input_series:
      - {series: 'fanfare_ingest_failures_total{job="f",instance="a"}', values: 0+1x30}
    alert_rule_test:
      - {eval_time: 9m, alertname: FanfareIngestFailing}
      - eval_time: 13m
        alertname: FanfareIngestFailing
        exp_alerts:
          - exp_labels: {job: f, severity: warning, instance: "a"}
            exp_annotations:
              summary: An ingest instance keeps retrying a Kafka failure.
              action: Its /readyz and its log have the error. Restore the source topic or the brokers.

  - interval: 1m
    input_series:
      - {series: 'fanfare_ingest_lag_records{job="f",instance="a",partition="0"}', values: 200000+1000x30}
      - {series: 'fanfare_ingest_lag_records{job="f",instance="catching-up",partition="1"}', values: 900000-1000x30}
    alert_rule_test:
      - {eval_time: 14m, alertname: FanfareIngestLagGrowing}
      - eval_time: 18m
        alertname: FanfareIngestLagGrowing
        exp_alerts:
          - exp_labels: {job: f, severity: warning, instance: "a"}
            exp_annotations:
              summary: An ingest instance is behind its source, and is not catching up.
              action: Add instances, up to one per source partition, before the source's retention deletes records.
