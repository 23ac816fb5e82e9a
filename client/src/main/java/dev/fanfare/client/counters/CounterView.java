package dev.fanfare.client.counters;

/** A counter and its value. */
public record CounterView(String counter, long value) {}
