package dev.fanfare.store.schema;

/**
 * A key family with one sorted set of counters per entity id. Incrementing requires no read. A
 * counter that reaches 0 is removed.
 */
public record CounterTable(String name) implements KeyFamily {}
