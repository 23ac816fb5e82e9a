package dev.fanfare.features.boards;

import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.store.schema.CounterTable;
import dev.fanfare.store.schema.Table;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/** The period by which a board is counted. A bucket's index is its distance from the epoch. */
public enum BucketUnit {
  /** A calendar day in the namespace's zone. */
  DAY(30, "date", "days"),
  /** A UTC clock hour. */
  HOUR(48, "hour", "hours");

  public static final long HOUR_MILLIS = 3_600_000;

  /** The maximum delay of an event that is counted by hour, and how long an hour stays readable. */
  public static final long HOUR_RETENTION_MILLIS = 72 * HOUR_MILLIS;

  private final int maxBucketCount;
  private final String bucketLabel;
  private final String countLabel;

  BucketUnit(int maxBucketCount, String bucketLabel, String countLabel) {
    this.maxBucketCount = maxBucketCount;
    this.bucketLabel = bucketLabel;
    this.countLabel = countLabel;
  }

  public static long toEpochHour(long timeMillis) {
    return Math.floorDiv(timeMillis, HOUR_MILLIS);
  }

  /** Returns the time from which {@code epochHour} is expired. */
  public static long computeHourExpiryMillis(long epochHour) {
    return (epochHour + 1) * HOUR_MILLIS + HOUR_RETENTION_MILLIS;
  }

  /** Returns the number of buckets that one query may sum. */
  public int getMaxBucketCount() {
    return maxBucketCount;
  }

  /** Returns the name of the parameter and JSON field that identifies one bucket. */
  public String getBucketLabel() {
    return bucketLabel;
  }

  /** Returns the name of the parameter and JSON field that is a number of buckets. */
  public String getCountLabel() {
    return countLabel;
  }

  /** Returns the index of the bucket that contains {@code timeMillis}. */
  public long toIndex(long timeMillis, ZoneId zone) {
    return this == DAY ? TimestampedEvent.toEpochDay(timeMillis, zone) : toEpochHour(timeMillis);
  }

  /** Formats a bucket in ISO 8601: a day as its date, and an hour as its first instant. */
  public String formatIndex(long index) {
    return this == DAY
        ? LocalDate.ofEpochDay(index).toString()
        : Instant.ofEpochMilli(index * HOUR_MILLIS).toString();
  }

  public CounterTable getCountsTable() {
    return this == DAY ? BoardSchema.COUNTS : BoardSchema.HOUR_COUNTS;
  }

  public Table<BoardSchema.BucketState> getStatesTable() {
    return this == DAY ? BoardSchema.DAYS : BoardSchema.HOURS;
  }
}
