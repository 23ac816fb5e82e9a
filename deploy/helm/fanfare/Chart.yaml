apiVersion: v2
name: fanfare
description: Fanfare's processors, API, ingest jobs and maintenance jobs, on your own Kafka and Redis.
type: application
version: 0.2.0
appVersion: 0.2.0
