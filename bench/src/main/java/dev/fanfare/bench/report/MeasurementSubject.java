package dev.fanfare.bench.report;

/** One row of results: an operation, as performed by one contender. */
public record MeasurementSubject(String operation, String contender) {}
