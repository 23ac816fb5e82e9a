/**
 * The engine of {@code fanfare ingest}. {@code IngestService} consumes a source topic, and passes
 * each partition's records to a {@code PartitionCopier}, which converts them with a {@code
 * SourceRecordMapper} and commits the events and its offset in one Kafka transaction.
 */
@NullMarked
package dev.fanfare.cli.ingest;

import org.jspecify.annotations.NullMarked;
