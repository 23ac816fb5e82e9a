package dev.fanfare.events;

/**
 * The replication of a namespace's Kafka topics. Each value is the lowest among their partitions.
 *
 * @param factor the number of replicas
 * @param inSync the number of replicas that are in sync
 */
public record Replication(int factor, int inSync) {}
