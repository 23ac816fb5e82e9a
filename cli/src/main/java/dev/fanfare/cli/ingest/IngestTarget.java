package dev.fanfare.cli.ingest;

import dev.fanfare.events.Settings;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.IngestOffsetStore;

/** The namespace that a job writes to. */
record IngestTarget(EventLog log, Settings settings, IngestOffsetStore offsetStore) {}
